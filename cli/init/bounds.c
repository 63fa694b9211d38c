#include "cli/init/bounds.h"

enum {
    DEEPEST_BRACKET = 32
};

struct reader {
    const struct loop_scope *scope;
    const struct c_token *at;
    size_t depth;
};

static struct polynomial read_sum(struct reader *reader, bool highest);

static struct polynomial read_name(const struct loop_scope *scope, const struct c_token *name,
                                   bool highest)
{
    for (size_t i = scope->count; i--;) {
        const struct loop_binding *binding = &scope->bindings[i];
        if (tokens_equal(binding->name, name)) {
            return highest || !binding->varies ? binding->highest : polynomial_constant(0);
        }
    }
    for (size_t i = 0; i < scope->symbols->count; i++) {
        if (token_is(name, scope->symbols->items[i])) {
            return polynomial_variable(name);
        }
    }
    return (struct polynomial){0};
}

// A bracket holds a type if an operand follows it.
static bool is_cast(const struct c_token *token)
{
    const struct c_token *after = tokens_skip(token);
    return token_is(token, "(") &&
           (after->kind == TOKEN_NAME || after->kind == TOKEN_NUMBER || token_is(after, "("));
}

// In `a < b ? a : b`, a tile's end is clamped to its loop's, and the two agree at their highest.
static struct polynomial read_choice(struct reader *reader, bool highest)
{
    const struct c_token *question = tokens_find(reader->at, "?;,");
    if (token_is(question, "?")) {
        reader->at = tokens_skip(tokens_find(question, ":"));
    }
    return read_sum(reader, highest);
}

static struct polynomial read_factor(struct reader *reader, bool highest)
{
    while (is_cast(reader->at)) {
        reader->at = tokens_skip(reader->at);
    }
    const struct c_token *token = reader->at;
    struct polynomial value = {0};
    int64_t number;
    if (token_integer(token, &number)) {
        value = polynomial_constant((double)number);
    } else if (token->kind == TOKEN_NAME && !token_is_mark(token + 1, "([.")) {
        value = read_name(reader->scope, token, highest);
    } else if (token_is(token, "(") && reader->depth < DEEPEST_BRACKET) {
        struct reader inner = {reader->scope, token + 1, reader->depth + 1};
        value = read_choice(&inner, highest);
        value.known &= token_is(inner.at, ")");
    }
    reader->at = token_is_mark(token, ")]};") ? token : tokens_skip(token);
    return value;
}

static struct polynomial read_product(struct reader *reader, bool highest)
{
    struct polynomial product = read_factor(reader, highest);
    while (token_is(reader->at, "*")) {
        reader->at++;
        struct polynomial factor = read_factor(reader, highest);
        polynomial_multiply(&product, &factor);
    }
    return product;
}

static struct polynomial read_sum(struct reader *reader, bool highest)
{
    struct polynomial sum = read_product(reader, highest);
    while (token_is_mark(reader->at, "+-")) {
        bool adds = token_is(reader->at++, "+");
        struct polynomial term = read_product(reader, highest == adds);
        polynomial_add(&sum, &term, adds ? 1 : -1);
    }
    return sum;
}

struct polynomial scope_highest_before(const struct loop_scope *scope, const struct c_token *at,
                                       const char *marks)
{
    struct reader reader = {scope, at, 0};
    struct polynomial value = read_choice(&reader, true);
    value.known &= token_is_mark(reader.at, marks);
    return value;
}

static void bind(struct loop_scope *scope, const struct c_token *name,
                 const struct polynomial *highest, bool varies)
{
    *ARRAY_PUSH(scope->bindings, scope->count) = (struct loop_binding){name, *highest, varies};
}

// What `i += step` adds, and 1 for anything else.
static struct polynomial read_step(const struct loop_scope *scope, const struct c_token *advance)
{
    const struct c_token *equals = tokens_find(advance, "=");
    return token_is(equals, "=") && token_is(equals - 1, "+")
               ? scope_highest_before(scope, equals + 1, "),")
               : polynomial_constant(1);
}

// Understands `i < end`, `i <= last`, and `i + span <= end`.
void scope_enter_loop(struct loop_scope *scope, const struct c_token *keyword)
{
    const struct c_token *name = tokens_skip(tokens_find(keyword + 2, ";"));
    const struct c_token *less = tokens_find(name, "<>;");
    if (name->kind != TOKEN_NAME || !token_is(less, "<")) {
        return;
    }
    bool inclusive = token_is(less + 1, "=");
    struct polynomial highest = scope_highest_before(scope, less + 1 + inclusive, ";&");
    struct polynomial gap = polynomial_constant(0);
    if (less != name + 1) {
        gap = token_is(name + 1, "+") ? scope_highest_before(scope, name + 2, "<")
                                      : (struct polynomial){0};
        polynomial_add_constant(&gap, !inclusive);
    } else if (!inclusive) {
        gap = read_step(scope, tokens_skip(tokens_find(less, ";")));
    }
    polynomial_add(&highest, &gap, -1);
    bind(scope, name, &highest, true);
}

void scope_assign(struct loop_scope *scope, const struct c_token *name)
{
    struct polynomial value = scope_highest_before(scope, name + 2, ";,");
    bind(scope, name, &value, false);
}
