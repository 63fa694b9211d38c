// A subset of Python's expressions, with Python's meaning. Integers have 64 bits, and overflow is a
// fault. A compiled expression does not change, and any number of threads may evaluate it.
#pragma once

#include "space/expr/value.h"

enum {
    EXPR_MAX_NESTING = 200, // Of brackets.
    EXPR_MAX_HEIGHT = 2000, // Of operations on operations.
    EXPR_MAX_SIZE = 1 << 20,
    EXPR_MAX_WORK = 1 << 22, // Items that one evaluation may make or visit.
};

// A name whose value is chosen at each evaluation, by a number below `count`.
struct variable {
    char *name;
    size_t index; // Of its number, in the array that an evaluation is given.
    uint32_t count;
    const struct value *values; // Null if there are too many to hold: then `compute` gives them.
    struct value (*compute)(const struct variable *variable, uint32_t choice, struct arena *arena);
};

static inline struct value variable_value(const struct variable *variable, uint32_t choice,
                                          struct arena *arena)
{
    return variable->values ? variable->values[choice] : variable->compute(variable, choice, arena);
}

// The names that an expression may use. Of two that are equal, the later one counts. A variable
// with one value is a constant, and needs no index.
struct scope {
    const struct variable **variables;
    size_t count;
};

struct expr {
    struct node *root;
    const char *text;
    struct arena arena;
};

// Borrows the scope's variables. An input error shows the text, and a caret under the mistake.
struct expr *expr_new(const char *text, const struct scope *scope, struct error *err);
void expr_free(struct expr *expr);

bool expr_is_constant(const struct expr *expr);
bool expr_uses(const struct expr *expr, const struct variable *variable);

// True if the expression `text`, which may be null or mistaken, has `name` in it as a word.
bool expr_mentions(const char *text, const char *name);

// True if it is nothing but that word.
bool expr_is_name(const char *text, const char *name);

// A list or a string may borrow from `arena`, from the expression or from a variable.
struct value expr_evaluate(const struct expr *expr, const uint32_t *choices, struct arena *arena);

// Describes a fault that the expression gave, as an input error. False.
bool expr_blame(const struct expr *expr, struct value fault, struct error *err);

// The value of `source`, which is either JSON data or a constant expression in a string.
bool expr_read_constant(const struct json *source, const struct scope *scope, struct arena *arena,
                        struct value *out, struct error *err);
