// What a result measured.
#pragma once

#include <stdbool.h>

// A member is null where it is not known.
struct subject {
    char *kernel;
    char *device;
    char *shape; // From shape_json().
};

// What a file's name suggests where its contents are silent: "gemm_RTX_3090_T4.json.gz" is the
// kernel "gemm" on the device "RTX_3090". Every member is set.
struct subject subject_from_path(const char *path);

// Points the members that are null at those of `more`, which keeps them.
void subject_fill(struct subject *subject, const struct subject *more);

// Every member must be set.
bool subject_equal(const struct subject *a, const struct subject *b);

struct subject subject_copy(const struct subject *subject);
void subject_clear(struct subject *subject);
