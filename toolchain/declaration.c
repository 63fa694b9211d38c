#include "toolchain/declaration.h"

#include "space/spec/element.h"

const struct c_token *declaration_find(const struct c_token *from, const char *entry)
{
    for (const struct c_token *token = from; token->kind; token++) {
        if (token_is(token, entry) && token_is_mark(token + 1, "(")) {
            const struct c_token *after = tokens_skip(token + 1);
            if (token_is_mark(after, "{") || token_is(after, "noexcept")) {
                return token;
            }
        }
    }
    return NULL;
}

// Null unless the words from `start` up to `end` spell a type that we know.
static const char *type_spelt(const struct c_token *start, const struct c_token *end)
{
    struct strings words = {0};
    for (const struct c_token *token = start; token < end; token++) {
        strings_add_owned(&words, token_text(token));
    }
    char *name = strings_join(&words, " ");
    struct error ignored;
    enum element_type type;
    const char *found = strcmp(name, "void") == 0              ? "void"
                        : element_parse(name, &type, &ignored) ? element_infos[type].c_type
                                                               : NULL;
    free(name);
    strings_clear(&words);
    return found;
}

// Attributes and macros may stand on either side, so this takes the longest run that is a type.
static const char *find_type(const struct c_token *first, const struct c_token *name)
{
    const char *found = NULL;
    for (const struct c_token *start = first; !found && start < name; start = tokens_skip(start)) {
        for (const struct c_token *end = name; !found && end > start; end--) {
            found = type_spelt(start, end);
        }
    }
    return found;
}

const char *declaration_type_of(const struct c_token *name)
{
    const struct c_token *first = name;
    while (first[-1].kind && !token_is_mark(first - 1, ";{}")) {
        first--;
    }
    return token_is_mark(name - 1, "*") ? "void *" : find_type(first, name);
}

const char *declaration_result_type(const char *source, const char *entry, struct error *err)
{
    struct c_token *tokens = tokens_of_code(source);
    const struct c_token *name = declaration_find(tokens + 1, entry);
    const char *type = name ? declaration_type_of(name) : "void";
    if (!type) {
        error_set(err, ERROR_INPUT,
                  "cannot tell what %s() returns: spell out the type, such as void or double",
                  entry);
    }
    free(tokens);
    return type;
}

bool declaration_uses_long(const char *source)
{
    bool uses = false;
    TOKEN_EACH(token, source) {
        if (token_is(&token, "long")) {
            token = token_next(&token);
            uses |= !token_is(&token, "long") && !token_is(&token, "double");
        }
    }
    return uses;
}
