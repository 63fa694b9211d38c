// Splits C source into tokens, without preprocessing it. Comments are skipped.
#pragma once

#include "base/text.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING, // Or a character constant.
    TOKEN_MARK,   // One character of punctuation.
};

// Borrows the source.
struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
    bool starts_line;  // Lines joined by a backslash count as one.
    bool in_directive; // Its line starts with #.
};

struct token token_first(const char *source);
struct token token_next(const struct token *token);

#define TOKEN_EACH(token, source) \
    for (struct token token = token_first(source); (token).kind; (token) = token_next(&(token)))

bool token_is(const struct token *token, const char *text);
NEVER_NULL char *token_text(const struct token *token);
