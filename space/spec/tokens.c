#include "space/spec/tokens.h"

#include <ctype.h>

// Skips spaces and comments. Bytes beyond ASCII, such as a byte order mark, count as spaces.
static const char *skip_blanks(const char *at, bool *new_line)
{
    for (;;) {
        if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (*at == '\\') {
            at += 1 + (at[1] == '\r');
            at += *at == '\n';
        } else if (*at && !isgraph((unsigned char)*at)) {
            *new_line = *new_line || *at == '\n';
            at++;
        } else {
            return at;
        }
    }
}

static const char *skip_string(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n') {
        at += *at == '\\' && at[1] ? 2 : 1;
    }
    return at + (*at == quote);
}

static const char *skip_word(const char *at, bool number)
{
    while (isalnum((unsigned char)*at) || *at == '_' || (number && *at == '.') ||
           (number && (*at == '-' || *at == '+') && tolower((unsigned char)at[-1]) == 'e')) {
        at++;
    }
    return at;
}

static struct c_token read_token(const char *at, bool starts_line, bool in_directive)
{
    at = skip_blanks(at, &starts_line);
    struct c_token token = {
        .kind = *at ? TOKEN_MARK : TOKEN_END,
        .start = at,
        .length = *at != '\0',
        .starts_line = starts_line,
        .in_directive = starts_line ? *at == '#' : in_directive,
    };
    if (*at == '"' || *at == '\'') {
        token.kind = TOKEN_STRING;
        token.length = skip_string(at) - at;
    } else if (isalnum((unsigned char)*at) || *at == '_') {
        token.kind = isdigit((unsigned char)*at) ? TOKEN_NUMBER : TOKEN_NAME;
        token.length = skip_word(at, token.kind == TOKEN_NUMBER) - at;
    }
    return token;
}

struct c_token token_first(const char *source)
{
    return read_token(source, true, false);
}

struct c_token token_next(const struct c_token *token)
{
    return read_token(token->start + token->length, false, token->in_directive);
}

bool token_is(const struct c_token *token, const char *text)
{
    return tokens_equal(token, &(struct c_token){.start = text, .length = strlen(text)});
}

bool token_is_mark(const struct c_token *token, const char *marks)
{
    return token->kind == TOKEN_MARK && strchr(marks, *token->start);
}

bool token_is_directive(const struct c_token *token, const char *name, struct c_token *operand)
{
    if (!token->starts_line || !token_is_mark(token, "#")) {
        return false;
    }
    struct c_token word = token_next(token);
    *operand = token_next(&word);
    return token_is(&word, name);
}

bool tokens_equal(const struct c_token *a, const struct c_token *b)
{
    return a->length && a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

char *token_text(const struct c_token *token)
{
    return xstrndup(token->start, token->length);
}

bool token_integer(const struct c_token *token, int64_t *out)
{
    if (token->kind != TOKEN_NUMBER) {
        return false;
    }
    char *end;
    *out = strtoll(token->start, &end, 0);
    return end + strspn(end, "uUlL") == token->start + token->length;
}

struct c_token *tokens_of_code(const char *source)
{
    struct c_token *tokens = NULL;
    size_t count = 0;
    ARRAY_PUSH(tokens, count)->start = "";
    TOKEN_EACH(token, source) {
        if (!token.in_directive) {
            *ARRAY_PUSH(tokens, count) = token;
        }
    }
    ARRAY_PUSH(tokens, count)->start = "";
    return tokens;
}

const struct c_token *tokens_skip(const struct c_token *token)
{
    for (ptrdiff_t depth = 0; token->kind; token++) {
        depth += token_is_mark(token, "([{") - token_is_mark(token, ")]}");
        if (depth <= 0) {
            return token + 1;
        }
    }
    return token;
}

const struct c_token *tokens_find(const struct c_token *token, const char *marks)
{
    while (token->kind && !token_is_mark(token, marks) && !token_is_mark(token, ")]}")) {
        token = tokens_skip(token);
    }
    return token;
}
