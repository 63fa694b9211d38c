// The launches of OpenCL or CUDA kernels that make up one call, and are tuned and timed as one.
#pragma once

#include "space/spec/spec.h"

// Where the spec describes one launch. What it leaves out is taken from the object around it.
struct launch_keys {
    struct json entry;
    struct json args;
    struct json global;
    struct json local;
};

// Visits the kernel's launches or the reference's, in order, until `visit` fails. The keys last
// only for the visit.
bool launches_each(const struct json *root, bool of_reference,
                   bool (*visit)(void *context, const struct launch_keys *keys), void *context);

// Also checks that a spec has only the keys that suit its back end. Call it once the args are read.
bool launches_read(struct spec *spec, const struct json *root, struct error *err);
void launches_clear(struct spec_launches *launches);

// Fails if the spec is for a GPU and does not say how to launch it.
bool launches_require(const struct spec *spec, struct error *err);

// "k", of "ns::k<float, 4>". To be freed.
NEVER_NULL char *launch_plain_name(const char *entry);
