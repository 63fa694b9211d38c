// Cuts an expression's text into tokens.
#pragma once

#include "space/expr/value.h"

enum token_kind {
    TOKEN_END,
    TOKEN_LITERAL,
    TOKEN_WORD,
    TOKEN_SYMBOL,
    TOKEN_MISTAKE,
};

// Starts with `text` and `arena` set, before the first token.
struct scanner {
    const char *text;
    struct arena *arena;
    uint32_t previous_end;

    // The current token.
    enum token_kind kind;
    uint32_t start;
    uint32_t end;
    struct value literal;
    const char *mistake;
};

void scanner_advance(struct scanner *scanner);

// Whether the current token is this word or symbol.
bool scanner_at(const struct scanner *scanner, const char *spelling);

// As scanner_at(), and moves past it if so.
bool scanner_accept(struct scanner *scanner, const char *spelling);
