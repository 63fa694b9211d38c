// Splits C source into tokens, without preprocessing it. Comments are skipped.
#pragma once

#include <stdint.h>

#include "base/text.h"

enum c_token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING, // Or a character constant.
    TOKEN_MARK,   // One character of punctuation.
};

// Borrows the source.
struct c_token {
    enum c_token_kind kind;
    const char *start;
    size_t length;
    bool starts_line;  // Lines joined by a backslash count as one.
    bool in_directive; // Its line starts with #.
};

struct c_token token_first(const char *source);
struct c_token token_next(const struct c_token *token);

#define TOKEN_EACH(token, source) \
    for (struct c_token token = token_first(source); (token).kind; (token) = token_next(&(token)))

bool token_is(const struct c_token *token, const char *text);
bool token_is_mark(const struct c_token *token, const char *marks);
bool tokens_equal(const struct c_token *a, const struct c_token *b);
NEVER_NULL char *token_text(const struct c_token *token);

// True for the # of a directive of this name. Gives the token after the name.
bool token_is_directive(const struct c_token *token, const char *name, struct c_token *operand);

// False unless the token is a whole number.
bool token_integer(const struct c_token *token, int64_t *out);

// The tokens outside directives, to be freed. A TOKEN_END goes before the first and after the last.
NEVER_NULL struct c_token *tokens_of_code(const char *source);

// The token after this one or, if this opens a bracket, after the bracket closes. Stays at the end.
const struct c_token *tokens_skip(const struct c_token *token);

// The first of the punctuation `marks` outside brackets, else the bracket that closes around
// `token`, else the end.
const struct c_token *tokens_find(const struct c_token *token, const char *marks);
