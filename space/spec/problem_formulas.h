// What problem.c and problem_args.c share.
#pragma once

#include "space/spec/geometry.h"
#include "space/spec/series.h"
#include "space/spec/spec.h"

// What may differ between configurations.
struct problem_formulas {
    struct formula *threads; // Null for one.
    struct formula **args;   // A scalar's value, a scratch buffer's size, or null.
    struct geometry *geometry;
    struct geometry *reference_geometry;
    struct series *(*fills)[2]; // For each arg, its inputs and its expected outputs, or null.
};

// Fills in the workload's args, and their formulas.
bool problem_resolve_args(struct problem *problem, const struct spec_manifest *manifest,
                          const struct json *root, struct error *err);

// Adds what an arg's type says beyond its elements, once its range is known.
bool problem_resolve_layout(const struct problem *problem, const struct json *object,
                            struct workload_arg *arg, struct error *err);

// A number that uses no knob, and fits `type`.
bool problem_resolve_element(const struct problem *problem, const struct json *source,
                             enum element_type type, double *out, struct error *err);

// In these two, `config` may be null if the formula uses no knobs.
bool problem_evaluate_count(const struct formula *formula, const uint32_t *config, int64_t least,
                            int64_t most, int64_t *out, struct error *err);

// A scalar's value or a buffer's count.
bool problem_evaluate_arg(const struct formula *formula, const uint32_t *config,
                          const struct spec_arg *arg, struct arg_value *out, struct error *err);
