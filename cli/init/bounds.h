// The largest values of a kernel's index expressions, taking each tile to divide its loop.
#pragma once

#include "cli/init/polynomial.h"

struct loop_binding {
    const struct c_token *name;
    struct polynomial highest;
    bool varies; // Between 0 and `highest`; otherwise it is just that.
};

// Starts as {0}, but for `symbols`. Free `bindings` afterwards.
struct loop_scope {
    const struct strings *symbols; // The names that stand for themselves: sizes and knobs.
    struct loop_binding *bindings; // A later one hides an earlier.
    size_t count;
};

// The largest value of the sum at `at`. Unknown unless one of the punctuation `marks` ends it.
struct polynomial scope_highest_before(const struct loop_scope *scope, const struct c_token *at,
                                       const char *marks);

// Binds the variable of the loop whose `for` this is.
void scope_enter_loop(struct loop_scope *scope, const struct c_token *keyword);

// Binds the name that is followed by `=` to what is assigned.
void scope_assign(struct loop_scope *scope, const struct c_token *name);
