// The polyhedral model of a region: consecutive statements whose loops and subscripts are affine.
#pragma once

#include "loops/model/linear.h"
#include "loops/model/syntax.h"

enum {
    MAX_STATEMENTS = 64
};

// Visits the index of each statement in a mask of them, in order.
#define EACH_MEMBER(index, members)                                      \
    for (size_t index = first_member(members); (index) < MAX_STATEMENTS; \
         (index) = first_member((members) & ~(((uint64_t)2 << (index)) - 1)))

static inline size_t first_member(uint64_t members)
{
    return members ? (size_t)__builtin_ctzll(members) : MAX_STATEMENTS;
}

static inline uint64_t member(size_t index)
{
    return index < MAX_STATEMENTS ? (uint64_t)1 << index : 0;
}

// An integer that the region does not change.
struct parameter {
    const struct ir_variable *variable; // Null for an expression that is not affine, such as n * m.
    char *text;                         // In C.
};

struct loop {
    const struct ir_variable *variable;
    char *name;
    unsigned line;
    int direction;       // Of its iterator, which counts the steps unless they are of 1 or -1.
    struct linear value; // Of the variable.
};

// A subscript in C is the sum of its dimensions' indices times their strides: `i * n + j` has two.
struct dimension {
    size_t subscript;
    char *stride; // In C. Null for 1.
};

// A scalar is an array with no dimensions.
struct array {
    const struct ir_variable *variable; // Null if the generator made it.
    const char *name;
    struct ir_type type;
    struct dimension *dimensions; // Null for a temporary.
    size_t rank;
    bool is_written;
    bool is_declared_here;

    // A temporary holds values that live within the region, in storage of the generator's choice.
    // Each iteration of the outer `private_depth` loops has its own: they are its first dimensions.
    bool is_temporary;
    size_t private_depth;
    uint64_t users;
};

struct reference {
    struct array *array;
    const struct ir_expr *expr;
    struct linear *indices;
    bool is_conditional; // An instance of the statement may not make the access.
    bool is_accumulator;
};

enum reduction_kind {
    REDUCTION_NONE,
    REDUCTION_SUM,
    REDUCTION_PRODUCT,
    REDUCTION_MINIMUM,
    REDUCTION_MAXIMUM,
    REDUCTION_AND,
    REDUCTION_OR,
    REDUCTION_XOR,
};

// if (guard) references[0] = value;
struct statement {
    unsigned line;
    size_t depth;
    const struct loop *loops[MAX_DEPTH];
    isl_set *domain;
    const struct ir_expr *guard; // May be null.
    const struct ir_expr *value;
    struct reference *references; // The write, and then the reads.
    size_t reference_count;
    enum reduction_kind reduction;
    bool is_speculable; // Nothing can go wrong if its conditional parts are evaluated regardless.
};

struct model {
    isl_ctx *isl;
    const struct ir_function *function;
    size_t begin; // The region's bytes in the source.
    size_t end;
    struct parameter parameters[MAX_PARAMETERS];
    size_t parameter_count;
    struct array **arrays;
    size_t array_count;
    struct statement *statements[MAX_STATEMENTS]; // In the source's order.
    size_t statement_count;
    isl_set *context; // The parameters that the model is right for. Others get the original loops.
};

// Why some code has no model.
struct obstacle {
    unsigned line;
    char *reason;
};

// Null, with `obstacle` set, unless all of the statements can be modelled.
struct model *model_extract(isl_ctx *isl, const struct ir_function *function,
                            struct ir_statement *const *items, size_t count,
                            struct obstacle *obstacle);

uint64_t model_members(const struct model *model);

// Whether a parameter is, or may be computed from, the variable.
bool model_has_parameter(const struct model *model, const struct ir_variable *variable);

// How many of the outer loops enclose both.
size_t statements_common_depth(const struct statement *a, const struct statement *b);

// Null if `expr` is a loop's variable.
const struct reference *statement_reference(const struct statement *statement,
                                            const struct ir_expr *expr);

// The loop around the statement whose variable `expr` reads, or null.
const struct loop *statement_loop(const struct statement *statement, const struct ir_expr *expr);

// A bit for each iterator on which the element, or the value, depends.
unsigned reference_iterators(const struct reference *reference);
unsigned expr_iterators(const struct statement *statement, const struct ir_expr *expr);

// Whether they are the same element, if equal iterators have equal values.
bool references_equal(const struct reference *a, const struct reference *b);

// From the points of `domain` to the elements with these indices.
isl_map *access_map(isl_set *domain, const struct linear *indices, size_t rank);

// Sets `reduction` and `is_speculable` of each statement.
void model_find_reductions(struct model *model);
void model_find_speculable(struct model *model);
