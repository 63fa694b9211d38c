// Functions as trees that can be walked in any direction, with the operators that libclang omits.
#pragma once

#include "loops/parse/unit.h"

struct c_node {
    CXCursor cursor;
    enum CXCursorKind kind;
    char op[4]; // Of an operator. Empty if it could not be found.
    bool is_postfix;
    struct c_symbol *symbol; // The variable that it declares or names.
    struct c_node *parent;
    struct c_node **children;
    size_t count;
    size_t place; // Among its parent's children.

    // Nodes are numbered in source order, and those under this one have the numbers up to `last`.
    size_t number;
    size_t last;
};

// A variable, and all that the forest does with it.
struct c_symbol {
    CXCursor cursor;
    char *name;
    struct c_node *declaration; // Null for one at file scope.
    bool is_given; // No variable, but a number that is fixed elsewhere: see c_forest_give().
    struct c_node **uses;
    size_t use_count;
};

// Some functions of a unit, and those that they call. Starts as {.unit = unit}.
struct c_forest {
    const struct c_unit *unit;
    struct c_node **functions;
    size_t function_count;
    struct c_node **nodes; // By number.
    size_t node_count;
    struct map symbols;
};

// The tree of a function's definition, which is built on first use.
NEVER_NULL struct c_node *c_forest_add(struct c_forest *forest, CXCursor function);

// Has an expression stand for the unknown number of this name.
void c_forest_give(struct c_forest *forest, struct c_node *node, const char *name);

// Null unless the call is to one of the forest's functions.
struct c_node *c_forest_callee(const struct c_forest *forest, const struct c_node *call);
void c_forest_clear(struct c_forest *forest);

#define C_EACH_UNDER(node, forest, root)                                   \
    for (struct c_node * (node) = (forest)->nodes[(root)->number]; (node); \
         (node) = (node)->number < (root)->last ? (forest)->nodes[(node)->number + 1] : NULL)

static inline bool c_contains(const struct c_node *outer, const struct c_node *inner)
{
    return outer->number <= inner->number && inner->number <= outer->last;
}

static inline bool c_is_operator(const struct c_node *node, size_t operands, const char *op)
{
    return node->count == operands && strcmp(node->op, op) == 0;
}

static inline struct c_node *c_last_child(const struct c_node *node)
{
    return node->children[node->count - 1];
}

bool c_is_implicit_cast(const struct c_node *node);
bool c_is_written_cast(const struct c_node *node);

// Without parentheses and implicit casts.
const struct c_node *c_bare(const struct c_node *node);

// Of a variable's declaration, or null.
const struct c_node *c_initializer(const struct c_node *declaration);

// Canonical. A parameter that is declared as an array has that array's type.
CXType c_type(const struct c_node *node);
bool c_is_array(CXType type);

// Its type is that of a pointer or an array.
bool c_is_address(const struct c_node *node);

// What an array holds or a pointer points to. Invalid for other types.
CXType c_element(CXType type);
