#include "space/spec/includes.h"

#include <ctype.h>

enum {
    LONGEST_PATH = 4096
};

// Skips spaces, comments and the backslashes that continue a line or escape a quote.
static const char *skip_blanks(const char *at)
{
    for (;;) {
        const char *comment_end = text_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (comment_end) {
            at = comment_end + 2;
        } else if (*at == '\\') {
            at += 1 + strspn(at + 1, "\r\n");
        } else if (*at == ' ' || *at == '\t') {
            at++;
        } else {
            return at;
        }
    }
}

static const char *skip_word(const char *at)
{
    while (isalnum((unsigned char)*at) || *at == '_') {
        at++;
    }
    return at;
}

static bool read_name(const char *at, struct include *out)
{
    if (*at != '"' && *at != '<') {
        return false;
    }
    size_t length = strcspn(at + 1, *at == '"' ? "\"\\\n" : ">\n");
    if (!length || length > LONGEST_PATH) {
        return false;
    }
    out->kind = *at == '"' ? INCLUDE_QUOTED : INCLUDE_ANGLED;
    out->name = xstrndup(at + 1, length);
    out->end = at + 1 + length + (at[1 + length] != '\0');
    return true;
}

static bool starts_line(const struct text *text, const char *at)
{
    while (at > text->data && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at == text->data || at[-1] == '\n';
}

static bool read_directive(const struct text *text, const char *hash, struct include *out)
{
    const char *word = skip_blanks(hash + 1);
    const char *operand = skip_blanks(skip_word(word));
    if (text_starts_with(word, "define") && read_name(skip_blanks(skip_word(operand)), out)) {
        out->kind = INCLUDE_DEFINED;
        return true;
    }
    if (!text_starts_with(word, "include") && !text_starts_with(word, "embed")) {
        return false;
    }
    *out = (struct include){.kind = INCLUDE_COMPUTED};
    return read_name(operand, out) || (skip_word(operand) != operand && starts_line(text, hash));
}

bool include_next(const struct text *text, const char **at, struct include *out)
{
    const char *end = text->data + text->length;
    for (const char *hash; (hash = memchr(*at, '#', end - *at));) {
        *at = hash + 1;
        if (read_directive(text, hash, out)) {
            return true;
        }
    }
    return false;
}

bool include_at(const struct c_token *token, struct include *out)
{
    struct c_token operand;
    *out = (struct include){.kind = INCLUDE_COMPUTED};
    if (!token_is_directive(token, "include", &operand)) {
        return false;
    }
    read_name(operand.start, out);
    return true;
}
