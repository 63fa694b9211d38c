#include "cli/init/usage.h"

#include "cli/init/bounds.h"

enum {
    DEEPEST_LOOP = 64,
    TYPICAL_EXTENT = 1000, // Where two sizes are compared.
};

struct loop {
    size_t braces; // How many are open around it.
    size_t depth;  // Counting only loops over a whole extent.
};

struct walker {
    const struct signature *signature;
    struct loop_scope scope;
    struct kernel_usage usage;
    struct loop loops[DEEPEST_LOOP];
    size_t loop_count;
    size_t braces;
    struct strings steps;             // What loops advance by: tiles, not extents.
    const struct c_token *header_end; // Of the latest `for (...)`.
    const struct c_token *index_end;  // Of the outermost subscript so far.
};

// The product of a parameter's declared dimensions, from `bracket` on.
static struct polynomial declared_size(const struct loop_scope *scope,
                                       const struct c_token *bracket)
{
    struct polynomial size = polynomial_constant(1);
    for (; bracket && token_is(bracket, "["); bracket = tokens_skip(bracket)) {
        const struct c_token *start = bracket + 1;
        while (start->kind == TOKEN_NAME &&
               (start[1].kind == TOKEN_NAME || start[1].kind == TOKEN_NUMBER)) {
            start++; // Past `static` and `restrict`.
        }
        struct polynomial extent = scope_highest_before(scope, start, "]");
        polynomial_multiply(&size, &extent);
    }
    return size;
}

// The elements in what one subscript selects.
static struct polynomial row_size(const struct loop_scope *scope, const struct parameter *parameter)
{
    const struct c_token *first = parameter->dimensions;
    return declared_size(scope, !first || parameter->points_to_rows ? first : tokens_skip(first));
}

static void note_reach(struct buffer_usage *buffer, const struct polynomial *reach)
{
    buffer->is_exact &= reach->known;
    buffer->is_obscure |= !reach->known;
    if (reach->known && (!buffer->size.known || polynomial_at(reach, TYPICAL_EXTENT) >
                                                    polynomial_at(&buffer->size, TYPICAL_EXTENT))) {
        buffer->size = *reach;
    }
    struct polynomial rounded = *reach;
    polynomial_round_up(&rounded);
    if (rounded.known) {
        *ARRAY_PUSH(buffer->reaches, buffer->reach_count) = rounded;
    }
}

static void note_access(struct buffer_usage *buffer, const struct c_token *name)
{
    const struct c_token *after = name + 1;
    while (token_is_mark(after, "[)")) {
        after = tokens_skip(after);
    }
    bool assigned = token_is(after, "=") && !token_is(after + 1, "=");
    bool updated = token_is_mark(after, "+-*/%&|^<>") &&
                   (tokens_equal(after, after + 1) ||
                    (token_is(after + 1, "=") && !token_is_mark(after, "<>")));
    bool stepped = token_is_mark(name - 1, "+-") && tokens_equal(name - 1, name - 2);
    buffer->is_read |= !assigned;
    buffer->is_written |= assigned || updated || stepped;
}

static bool is_dereferenced(const struct c_token *name)
{
    return token_is(name - 1, "*") && token_is_mark(name - 2, ";{}=(") &&
           !token_is_mark(name + 1, "+-");
}

// A use is `x[i]` or `*x`; or `&x[i]` or `x + i`, which reach further by an unknown amount.
static void note_use(struct walker *walker, size_t index, const struct c_token *name)
{
    struct buffer_usage *buffer = &walker->usage.buffers[index];
    bool subscripted = token_is(name + 1, "[");
    struct polynomial reach = {0};
    if (subscripted || token_is(name + 1, "+")) {
        reach = scope_highest_before(&walker->scope, name + 2, subscripted ? "]" : ");,");
    } else if (is_dereferenced(name)) {
        reach = polynomial_constant(0);
    }
    if ((subscripted && !token_is(name - 1, "&")) || is_dereferenced(name)) {
        polynomial_add_constant(&reach, 1);
        note_access(buffer, name);
    } else {
        polynomial_round_up(&reach);
        buffer->is_read = buffer->is_written = true;
        buffer->is_exact = false;
    }
    struct polynomial row = row_size(&walker->scope, &walker->signature->parameters[index]);
    polynomial_multiply(&reach, &row);
    note_reach(buffer, &reach);
    buffer->is_index |= name < walker->index_end || name < walker->header_end;
}

static bool note_loop_ends(struct walker *walker, const struct c_token *condition)
{
    const struct strings *symbols = walker->scope.symbols;
    const struct c_token *less = tokens_find(condition, "<;");
    const struct c_token *end = token_is(less, "<") ? less + 1 + token_is(less + 1, "=") : less;
    for (size_t i = 0; i < symbols->count; i++) {
        if (token_is(end, symbols->items[i])) {
            strings_add(&walker->usage.loop_ends, symbols->items[i]);
            return !strings_contain(&walker->steps, symbols->items[i]);
        }
    }
    return false;
}

static void enter_loop(struct walker *walker, const struct c_token *keyword)
{
    const struct c_token *semicolon = tokens_find(keyword + 2, ";");
    int64_t first = 0;
    bool from_number = token_is(semicolon - 2, "=") && token_integer(semicolon - 1, &first);
    size_t depth = walker->loop_count ? walker->loops[walker->loop_count - 1].depth : 0;
    depth += from_number && note_loop_ends(walker, tokens_skip(semicolon));
    if (walker->loop_count < DEEPEST_LOOP) {
        walker->loops[walker->loop_count++] = (struct loop){walker->braces, depth};
    }
    walker->usage.loop_depth = depth > walker->usage.loop_depth ? depth : walker->usage.loop_depth;
    walker->usage.has_halo |= first > 0;
    walker->header_end = tokens_skip(keyword + 1);
    strings_add_owned(&walker->steps, token_text(walker->header_end - 2));
    scope_enter_loop(&walker->scope, keyword);
}

static void visit_mark(struct walker *walker, const struct c_token *token)
{
    walker->braces += token_is(token, "{") - token_is(token, "}");
    if (token_is(token, "[") && token >= walker->index_end) {
        walker->index_end = tokens_skip(token);
    }
    while (token_is_mark(token, ";}") && token >= walker->header_end && walker->loop_count &&
           walker->loops[walker->loop_count - 1].braces >= walker->braces) {
        walker->loop_count--;
    }
}

static void visit_name(struct walker *walker, const struct c_token *token)
{
    const struct signature *signature = walker->signature;
    for (size_t i = 0; i < signature->count; i++) {
        if (signature->parameters[i].is_buffer &&
            tokens_equal(signature->parameters[i].name, token)) {
            note_use(walker, i, token);
            return;
        }
    }
    bool shortens =
        token_is(token - 1, "-") || (token_is(token - 1, "+") && token_is(token + 1, "<"));
    if (shortens && token < walker->header_end) {
        strings_add_owned(&walker->usage.windows, token_text(token));
    }
    if (token_is(token, "for") && token_is(token + 1, "(") && token[2].kind) {
        enter_loop(walker, token);
    } else if (token_is(token + 1, "=") && !token_is(token + 2, "=") &&
               token >= walker->header_end) {
        scope_assign(&walker->scope, token);
    }
}

static void settle_size(struct buffer_usage *buffer, const struct parameter *parameter,
                        const struct strings *symbols, size_t top_degree)
{
    size_t degree = polynomial_degree(&buffer->size);
    const struct loop_scope outside = {.symbols = symbols};
    struct polynomial declared = declared_size(&outside, parameter->dimensions);
    if (parameter->dimensions && !parameter->points_to_rows && declared.known) {
        buffer->is_exact &= polynomial_at(&declared, TYPICAL_EXTENT) ==
                            polynomial_at(&buffer->size, TYPICAL_EXTENT);
        buffer->size = declared;
        buffer->is_declared = true;
    } else if (!buffer->is_exact && degree < (buffer->is_obscure ? 2 : top_degree)) {
        // A short reach says little of a buffer that is also used in unknown ways.
        buffer->size.known = false;
    }
    buffer->is_exact &= polynomial_round_up(&buffer->size) && buffer->size.known;
}

static void walk_body(struct walker *walker, const struct c_token *body)
{
    walker->header_end = walker->index_end = body;
    walker->scope.count = 0;
    const struct c_token *end = tokens_skip(body);
    for (const struct c_token *token = body; token < end; token++) {
        (token->kind == TOKEN_NAME ? visit_name : visit_mark)(walker, token);
    }
}

struct kernel_usage kernel_usage_read(const struct signature *signature,
                                      const struct c_token *other_body,
                                      const struct strings *symbols)
{
    struct walker walker = {
        .signature = signature,
        .scope.symbols = symbols,
        .usage.buffers = xcalloc(signature->count, sizeof(struct buffer_usage)),
        .usage.buffer_count = signature->count,
    };
    for (size_t i = 0; i < signature->count; i++) {
        walker.usage.buffers[i].is_exact = true;
    }
    walk_body(&walker, signature->body);
    if (other_body) {
        walk_body(&walker, other_body);
    }
    size_t top_degree = 1;
    for (size_t i = 0; i < signature->count; i++) {
        size_t degree = polynomial_degree(&walker.usage.buffers[i].size);
        top_degree = degree > top_degree ? degree : top_degree;
    }
    for (size_t i = 0; i < signature->count; i++) {
        settle_size(&walker.usage.buffers[i], &signature->parameters[i], symbols, top_degree);
    }
    free(walker.scope.bindings);
    strings_clear(&walker.steps);
    return walker.usage;
}

void kernel_usage_clear(struct kernel_usage *usage)
{
    for (size_t i = 0; i < usage->buffer_count; i++) {
        free(usage->buffers[i].reaches);
    }
    free(usage->buffers);
    strings_clear(&usage->loop_ends);
    strings_clear(&usage->windows);
}
