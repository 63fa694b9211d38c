// What the files that read a T1 problem share.
#pragma once

#include "results/formats/foreign_space.h"

// Files differ in their keys' letter case, and some write snake_case.
struct json t1_member(const struct json *object, const char *key);

// A problem on its way to being a spec.
struct t1 {
    struct json kernel; // KernelSpecification.
    cJSON *spec;
    bool is_cuda;
    struct text problem_size; // As a list in an expression. Empty if there is none.
    struct strings unused;    // The paths of keys that have no effect.
    struct spec_remarks *remarks;
};

// Notes those of the object's keys that hold something, and are not in the null-ended list.
void t1_note_unused(struct t1 *t1, const struct json *object, const char *const *used);

// The index of one of the null-ended `choices`. Leaves `out` alone if the key is absent, and
// otherwise says that any other value is not supported.
bool t1_choice(const struct json *object, const char *key, const char *const *choices, size_t *out,
               struct error *err);

// Appends a number or an expression, with ProblemSize written out. Fails if it is absent.
bool t1_formula(const struct t1 *t1, const struct json *value, struct text *out, struct error *err);

// t1_launch.c and t1_args.c
bool t1_convert_launch(struct t1 *t1, struct error *err);
bool t1_convert_args(struct t1 *t1, struct error *err);

// t1_problem.c: as foreign_space.complete().
bool t1_complete(const struct json *root, cJSON *spec, struct spec_remarks *remarks,
                 struct error *err);
