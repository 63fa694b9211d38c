// Decides what goes into a drafted spec, and what its user must be told.
#pragma once

#include <cjson/cJSON.h>

#include "loops/parse/draft/macros.h"
#include "loops/parse/draft/usage.h"
#include "schema/records/shape.h"

struct draft_plan {
    const struct macro_survey *survey;
    struct kernel_usage usage;
    const struct c_node *call; // The source's own call of the kernel, or null.
    struct shape shape;
    struct shape known;  // The shape, and the knobs' defaults.
    size_t scalar_count; // Of those with an arbitrary value so far.
    cJSON *spec;
    struct strings musts;   // What must be done before it runs.
    struct strings guesses; // What the user should look over.
};

// Adds "shape", "knobs", "constraints" and "default".
void plan_space(struct draft_plan *plan);

// A switch takes each of its cases. A size takes its default and two doublings to each side.
void plan_knob(cJSON *knobs, const struct open_macro *macro);
void plan_threads(struct draft_plan *plan, cJSON *knobs, cJSON *defaults);

// Keeps other sizes within the extents that the source declares.
void plan_constraints(struct draft_plan *plan);

// Adds "args", once there is a space.
void plan_args(struct draft_plan *plan);

// What the source's own call passes for a parameter.
bool plan_passed_value(const struct draft_plan *plan, size_t parameter, double *out);

// A number if `text` is one, else the text as an expression.
NEVER_NULL cJSON *plan_amount(const char *text);
void plan_add_amount(cJSON *arg, const char *key, char *owned);

// Adds "type" and any "fields", which get values too if `has_values`. False if a spec cannot say
// it.
bool plan_add_type(struct draft_plan *plan, cJSON *arg, CXType type, bool has_values);
NEVER_NULL char *plan_arbitrary_value(struct draft_plan *plan, CXType type);

// It points into this address space of OpenCL's: "__local".
bool plan_is_in_memory(CXType pointer, const char *space);
