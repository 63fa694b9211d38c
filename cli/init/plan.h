// Decides what goes into a starter spec, and what its user must be told.
#pragma once

#include "cli/init/macros.h"
#include "cli/init/usage.h"
#include "schema/records/shape.h"

struct planned_knob {
    const char *name;
    struct strings values;
    char *default_value;
};

struct planned_arg {
    char *name;
    const char *type;
    const char *role; // Null for an input or a scalar.
    char *amount;     // A buffer's size or a scalar's value, as an expression. Null if returned.
    bool is_buffer;
};

// Borrows the survey.
struct starter_plan {
    struct shape shape;
    struct planned_knob *knobs;
    size_t knob_count;
    struct planned_arg *args;
    size_t arg_count;
    size_t scalar_count;      // Of those, the ones with an arbitrary value.
    const char *threads_knob; // Null without OpenMP.
    struct strings musts;     // What must be filled in before it runs.
    struct strings checks;    // Guesses that the user should look over.
};

// `default_body` is the kernel's in the survey's `by_default`, or null.
struct starter_plan plan_make(const struct macro_survey *survey, const struct signature *signature,
                              const struct c_token *default_body);
void plan_clear(struct starter_plan *plan);
