// The largest values of a kernel's index expressions, taking each tile to divide its loop.
#pragma once

#include "cli/init/polynomial.h"

struct binding {
    const struct token *name;
    struct polynomial highest;
    bool varies; // Between 0 and `highest`; otherwise it is just that.
};

// Starts as {0}, but for `symbols`. Free `bindings` afterwards.
struct scope {
    const struct strings *symbols; // The names that stand for themselves: sizes and knobs.
    struct binding *bindings;      // A later one hides an earlier.
    size_t count;
};

// The largest value of the sum at `at`. Unknown unless one of the punctuation `marks` ends it.
struct polynomial scope_highest_before(const struct scope *scope, const struct token *at,
                                       const char *marks);

// Binds the variable of the loop whose `for` this is.
void scope_enter_loop(struct scope *scope, const struct token *keyword);

// Binds the name that is followed by `=` to what is assigned.
void scope_assign(struct scope *scope, const struct token *name);
