#include "cli/init/signature.h"

#include "space/spec/element.h"

enum {
    DEEPEST_TYPEDEF = 16
};

static bool is_attribute(const struct c_token *token)
{
    return token_is(token, "__attribute__") || token_is(token, "_Alignas");
}

static bool is_among(const struct c_token *token, const char *const *words)
{
    while (*words && !token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

static bool is_qualifier(const struct c_token *token)
{
    static const char *const words[] = {"const",        "volatile", "restrict", "__restrict",
                                        "__restrict__", "register", "typedef",  "extern",
                                        "std",          NULL};
    return is_among(token, words);
}

static bool starts_c_linkage(const struct c_token *token)
{
    return token_is(token, "extern") && token_is(token + 1, "\"C\"");
}

// The start of the declaration after the one that starts at `token`.
static const struct c_token *next_declaration(const struct c_token *token)
{
    bool opens_block = starts_c_linkage(token) && token_is(token + 2, "{");
    return opens_block ? token + 3 : tokens_skip(tokens_find(token, ";{"));
}

// What a declaration says, with its words in order. The last word is the name that it declares.
struct declaration {
    struct strings words;
    const struct c_token *name;
    const struct c_token *dimensions;
    size_t stars;
    bool is_const;
    bool is_vector;
};

static struct declaration read_declaration(const struct c_token *token, const struct c_token *end)
{
    struct declaration out = {0};
    while (token < end && !token_is(token, "[")) {
        if (is_attribute(token)) {
            const struct c_token *after = tokens_skip(token + 1);
            for (; token < after; token++) {
                out.is_vector |= memmem(token->start, token->length, "vector", 6) != NULL;
            }
            continue;
        }
        out.is_const |= token_is(token, "const") && !out.stars;
        out.stars += token_is_mark(token, "*&");
        if (token->kind == TOKEN_NAME && !is_qualifier(token)) {
            strings_add_owned(&out.words, token_text(token));
            out.name = token;
        }
        token++;
    }
    out.dimensions = token < end ? token : NULL;
    return out;
}

// Has no name unless a typedef or C++'s `using` starts at `start`.
static struct declaration read_alias(const struct c_token *start)
{
    if (token_is(start, "using") && start[1].kind && token_is(start + 2, "=")) {
        struct declaration alias = read_declaration(start + 3, tokens_find(start, ";{"));
        alias.name = start + 1;
        strings_add_owned(&alias.words, token_text(alias.name));
        return alias;
    }
    return read_declaration(start, token_is(start, "typedef") ? tokens_find(start, ";{") : start);
}

// Replaces `type` with the typedef that defines its one word, adding up the stars.
static bool expand_typedef(const struct c_token *tokens, struct declaration *type)
{
    for (const struct c_token *at = tokens; at->kind; at = next_declaration(at)) {
        struct declaration found = read_alias(at);
        if (found.name && token_is(found.name, type->words.items[0])) {
            strings_clear(&type->words);
            type->words = found.words;
            type->stars += found.stars;
            type->is_const |= found.is_const;
            return !found.is_vector && !found.dimensions;
        }
        strings_clear(&found.words);
    }
    return false;
}

static bool resolve_type(const struct c_token *tokens, struct declaration *declaration,
                         enum element_type *out)
{
    for (size_t depth = 0; depth < DEEPEST_TYPEDEF && declaration->words.count > 1; depth++) {
        const struct strings words = {declaration->words.items, declaration->words.count - 1};
        char *spelling = strings_join(&words, " ");
        struct error unknown;
        bool known = element_parse(spelling, out, &unknown);
        free(spelling);
        if (known || words.count > 1 || !expand_typedef(tokens, declaration)) {
            return known;
        }
    }
    return false;
}

static void read_parameter(const struct c_token *tokens, const struct c_token *start,
                           const struct c_token *end, struct signature *signature)
{
    struct declaration declaration = read_declaration(start, end);
    if (declaration.words.count > 1) {
        struct parameter *parameter = ARRAY_PUSH(signature->parameters, signature->count);
        bool known = resolve_type(tokens, &declaration, &parameter->type);
        parameter->name = declaration.name;
        parameter->dimensions = declaration.dimensions;
        parameter->points_to_rows = declaration.dimensions && token_is(declaration.name + 1, ")");
        size_t levels = declaration.stars + (declaration.dimensions && !parameter->points_to_rows);
        parameter->is_supported = known && levels <= 1;
        parameter->is_buffer = levels > 0;
        parameter->is_const = declaration.is_const;
    }
    strings_clear(&declaration.words);
}

// The name of the function that this declaration defines for other files to call, or null.
static const struct c_token *exported_name(const struct c_token *start)
{
    static const char *const hiding[] = {"static",   "extern",    "=",        "inline",
                                         "template", "constexpr", "operator", NULL};
    const struct c_token *body = tokens_find(start, ";{");
    const struct c_token *name = NULL;
    for (const struct c_token *at = start + starts_c_linkage(start); at < body;
         at = tokens_skip(at)) {
        if (is_among(at, hiding)) {
            return NULL;
        }
        if (at->kind == TOKEN_NAME && !is_attribute(at) && !token_is(at, "noexcept") &&
            token_is(at + 1, "(")) {
            name = at;
        }
    }
    return name && token_is(body, "{") && !token_is(name, "main") ? name : NULL;
}

static void read_function(const struct c_token *tokens, const struct c_token *start,
                          struct signature *out)
{
    const struct c_token *name = exported_name(start);
    out->name = token_text(name);
    out->body = tokens_find(name, "{");
    struct declaration result = read_declaration(start, name + 1);
    out->returns_number = resolve_type(tokens, &result, &out->result) && !result.stars;
    strings_clear(&result.words);
    for (const struct c_token *before = name + 1; token_is_mark(before, "(,");) {
        const struct c_token *end = tokens_find(before + 1, ",");
        read_parameter(tokens, before + 1, end, out);
        before = end;
    }
}

static void explain_choice(const char *entry, const struct strings *names, struct error *err)
{
    char *list = strings_join(names, ", ");
    if (!names->count) {
        error_set(err, ERROR_INPUT, "it defines no function to call: a kernel cannot be static");
    } else if (entry) {
        error_set(err, ERROR_INPUT, "it has no function '%s' to call, only %s", entry, list);
    } else {
        error_set(err, ERROR_INPUT, "it defines %s: name the kernel with --entry", list);
    }
    free(list);
}

bool signature_read(const struct c_token *tokens, const char *entry, const char *stem,
                    struct signature *out, struct error *err)
{
    *out = (struct signature){0};
    struct strings names = {0};
    const struct c_token *named = NULL;
    const struct c_token *last = NULL;
    for (const struct c_token *at = tokens; at->kind; at = next_declaration(at)) {
        const struct c_token *name = exported_name(at);
        if (name) {
            strings_add_owned(&names, token_text(name));
            named = token_is(name, entry ? entry : stem) ? at : named;
            last = at;
        }
    }
    const struct c_token *chosen = !named && !entry && names.count == 1 ? last : named;
    if (chosen) {
        read_function(tokens, chosen, out);
    } else {
        explain_choice(entry, &names, err);
    }
    strings_clear(&names);
    return chosen != NULL;
}

void signature_clear(struct signature *signature)
{
    free(signature->name);
    free(signature->parameters);
}
