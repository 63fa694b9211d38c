// The tree of an expression, and the operations on it.
#pragma once

#include "space/expr/expr.h"

enum operation {
    OP_CONSTANT,
    OP_VARIABLE,
    OP_IS_FIRST, // Whether a variable's choice is 0. It has no syntax.
    OP_NAME,     // Not yet resolved.
    OP_LOCAL,    // Of a comprehension.

    // Two operands, both evaluated.
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_FLOOR_DIVIDE,
    OP_MODULO,
    OP_POWER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_IN,
    OP_NOT_IN,
    OP_INDEX,

    OP_NOT,
    OP_AND,
    OP_OR,
    OP_CHOOSE, // The condition, the value if it holds, and the value if not.
    OP_LIST,
    OP_CALL,
    OP_COMPREHENSION, // Its one child is an OP_FOR.
    OP_FOR,           // A list, and what to do for each item: a clause, or the element to add.
    OP_FILTER,        // A condition, and what to do if it holds.
};

static inline bool operation_is_binary(enum operation op)
{
    return op >= OP_ADD && op <= OP_INDEX;
}

static inline bool operation_compares(enum operation op)
{
    return op >= OP_LESS && op <= OP_NOT_EQUAL;
}

// Every value that an expression can take lies from `low` to `high`. They are infinite if nothing
// is known, not even that the value is a number.
struct bound {
    double low;
    double high;
    bool whole;
    bool may_fail; // It may give a fault instead.
};

struct function {
    const char *name;
    uint32_t min_arguments;
    uint32_t max_arguments;
    struct value (*call)(const struct value *arguments, size_t count, struct arena *arena);

    // Null if unknown. Folded over the arguments, starting with the first one twice.
    struct bound (*bound)(const struct bound *so_far, const struct bound *next);
};

// Ends in a null name. A method's name starts with a dot.
extern const struct function expr_functions[];

struct node {
    enum operation op;
    uint32_t child_count;
    struct node **children;
    union {
        struct value constant;
        const struct variable *variable;
        const struct function *function;
        const char *name; // Of an OP_NAME, and of an OP_FOR's local.
        uint32_t depth;   // How many locals were bound after an OP_LOCAL's.
    };
    const struct variable *sole; // The variable that it uses, if that is just one.
    uint32_t position;           // Where a caret points.
    uint32_t start;              // The node's text.
    uint32_t end;
    uint32_t size;
    uint16_t height;
    uint16_t free_locals; // How many of the enclosing comprehensions' locals it reaches back over.
    bool varies;          // It uses a variable.
    bool regrouped;       // Not as written: its operands were reordered.
};

// Records that `node` uses the variables that `child` does.
static inline void node_inherit(struct node *node, const struct node *child)
{
    if (child->varies) {
        node->sole = !node->varies || node->sole == child->sole ? child->sole : NULL;
        node->varies = true;
    }
}

// False for a comprehension's clause, and for a part that uses its locals.
static inline bool node_stands_alone(const struct node *node)
{
    return !node->free_locals && node->op != OP_FOR && node->op != OP_FILTER;
}

// The tree of `text`, with its names unresolved.
struct node *node_parse(const char *text, struct arena *arena, struct error *err);

// The node must have no free locals.
struct value node_evaluate(const struct node *node, const uint32_t *choices, struct arena *arena);

// As node_evaluate(), where only a number, the result's truth or its fault is wanted.
static inline struct value node_try(const struct node *node, const uint32_t *choices)
{
    struct arena arena = {0};
    struct value result = node_evaluate(node, choices, &arena);
    if (arena.blocks) {
        arena_clear(&arena);
    }
    return result;
}

// Neither operand is a fault. `arena` may be null if both are numbers.
struct value value_apply(enum operation op, struct value a, struct value b, struct arena *arena);

// False once the arena holds as much as one evaluation may make.
static inline bool value_has_room(const struct arena *arena, uint64_t length)
{
    return length <= VALUE_MAX_LENGTH && arena->total / sizeof(struct value) < EXPR_MAX_WORK;
}

// An input error that shows `text` with a caret under `position`.
void caret_error(struct error *err, const char *text, size_t position, const char *format, ...)
    PRINTF_LIKE(4);
