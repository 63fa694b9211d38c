#include "toolchain/cpu/definition.h"

#include "space/spec/element.h"
#include "space/spec/tokens.h"

static bool is_any(const struct c_token *token, const char *const *words)
{
    while (*words && !token_is(token, *words)) {
        words++;
    }
    return *words != NULL;
}

// After a call's arguments there is never a brace or a word.
static bool has_body(const struct c_token *name, bool is_cxx)
{
    const struct c_token *after = tokens_skip(name + 1);
    while (token_is(after, "__attribute__") || token_is(after, "__asm__")) {
        after = tokens_skip(after + 1);
    }
    return token_is_mark(after, "{") ||
           (after->kind == TOKEN_NAME && !token_is_mark(after + 1, ";")) ||
           (is_cxx && token_is_mark(after, "-") && token_is_mark(after + 1, ">"));
}

// Any other word may be a macro that stands for `static`.
static bool leaves_linkage(const struct c_token *token)
{
    static const char *const words[] = {"void", "const", "extern", "__attribute__", NULL};
    char *word = token_text(token);
    enum element_type type;
    bool leaves = token->kind != TOKEN_NAME || is_any(token, words) ||
                  element_parse(word, &type, &(struct error){0});
    free(word);
    return leaves;
}

static bool is_c_linkage(const struct c_token *token)
{
    return token_is(token, "extern") && token_is(token + 1, "\"C\"");
}

struct findings {
    bool is_defined;
    bool may_be_local;
    bool has_c_linkage;
};

// `first` starts the declaration or the statement in which `name` stands before a bracket.
static void note_use(const struct c_token *first, const struct c_token *name, bool is_cxx,
                     struct findings *found)
{
    bool is_definition = has_body(name, is_cxx);
    found->is_defined |= is_definition;
    found->has_c_linkage |= is_c_linkage(first);
    found->may_be_local |=
        is_cxx && token_is_mark(tokens_find(name + 2, "="), "="); // A default argument.
    for (const struct c_token *token = first; token < name; token = tokens_skip(token)) {
        found->may_be_local |= is_definition ? !leaves_linkage(token) : token_is(token, "static");
    }
}

enum definition definition_of(const char *source, const char *name, bool is_cxx)
{
    struct c_token *tokens = tokens_of_code(source);
    struct findings found = {0};
    const struct c_token *first = tokens + 1;
    const struct c_token *c_block_end = tokens;
    for (const struct c_token *token = first; token->kind; token++) {
        if (is_c_linkage(token) && token_is_mark(token + 2, "{")) {
            c_block_end = tokens_skip(token + 2);
        } else if (token_is_mark(token, ";{}")) {
            first = token + 1;
        } else if (token_is(token, name) && token_is_mark(token + 1, "(")) {
            note_use(first, token, is_cxx, &found);
            found.has_c_linkage |= token < c_block_end;
        }
    }
    free(tokens);
    return !found.is_defined                                        ? DEFINITION_NONE
           : found.may_be_local || (is_cxx && !found.has_c_linkage) ? DEFINITION_OTHER
                                                                    : DEFINITION_EXPORTED;
}

bool definition_is_keyword(const char *name)
{
    static const char *const words[] = {"if",     "for",    "while",         "switch",
                                        "return", "sizeof", "__attribute__", NULL};
    const struct c_token token = token_first(name);
    return is_any(&token, words);
}

void definition_template_parameters(const char *source, struct strings *out)
{
    struct c_token *tokens = tokens_of_code(source);
    int depth = 0;
    for (const struct c_token *token = tokens + 1; token->kind; token++) {
        depth += token_is_mark(token, "<") && (depth > 0 || token_is(token - 1, "template"));
        depth -= depth > 0 && token_is_mark(token, ">");
        depth = token_is_mark(token, ";{") ? 0 : depth;
        if (depth == 1 && token->kind == TOKEN_NAME && token[-1].kind == TOKEN_NAME &&
            token_is_mark(token + 1, ",>=")) {
            strings_add_owned(out, token_text(token));
        }
    }
    free(tokens);
}

bool definition_mentions(const char *source, const char *name)
{
    TOKEN_EACH(token, source) {
        if (token_is(&token, name)) {
            return true;
        }
    }
    return false;
}
