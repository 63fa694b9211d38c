// Reads integer expressions as affine forms, and conditions as sets.
#pragma once

#include "loops/model/model.h"

// The parameters' forms that are used as strides: `n` and `m + 2` in `(i * n + j) * (m + 2) + k`.
struct strides {
    struct linear *items;
    size_t count;
};

// A product of strides, by how often each occurs.
struct monomial {
    uint8_t powers[MAX_PARAMETERS];
};

struct index_term {
    struct monomial stride;
    struct linear index;
};

// A subscript is the sum of its terms, which have different strides.
struct terms {
    struct index_term *items;
    size_t count;
};

// Where in a region an expression stands.
struct place {
    struct model *model;
    const bool *is_written; // In the region, by the index of a variable.
    struct strides *strides;
    const struct loop *loops[MAX_DEPTH];
    size_t depth;
    isl_set *domain;

    // Reading adds the points at which C's arithmetic wraps around, so that the form is wrong.
    isl_set *wraps;
};

bool affine_read(struct place *place, const struct ir_expr *expr, struct linear *out);
bool affine_read_subscript(struct place *place, const struct ir_expr *expr, struct terms *out);

// Null unless it is affine. Bounds may be minima and maxima.
isl_set *affine_read_condition(struct place *place, const struct ir_expr *expr);

// The points at which sign * expr + rest >= 0, or null.
isl_set *affine_read_bound(struct place *place, int sign, const struct ir_expr *expr,
                           struct linear rest);

// The parameter that stands for a C expression. False if there are too many.
bool affine_parameter(struct model *model, const struct ir_variable *variable, const char *text,
                      struct linear *out);

// A form in the region's parameters, as C that needs no further parentheses.
char *affine_text(const struct model *model, const struct linear *a);

// Takes the parameters for which `violations` has points out of the model's context.
void model_exclude(struct model *model, isl_set *violations);
