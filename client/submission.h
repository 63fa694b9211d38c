// A job's specs, checked, and all of their files. client_prepare() makes one.
#pragma once

#include "schema/wire/protocol.h"
#include "space/spec/spec.h"

struct submitted_spec {
    struct spec *spec;
    struct spec_manifest manifest;
    int document; // An open file of it, if the spec is in memory. Else 0.
};

struct submission {
    struct submitted_spec *specs;
    size_t spec_count;
    struct strings remote_specs; // Their paths among `files`.
    struct job_file *files;      // Each spec comes before the files that it names.
    size_t file_count;
    struct strings local_paths; // One for each file.
};

// What a try would measure. The strings are to be freed.
struct try_plan {
    char *shape; // From shape_text().
    char *words; // The whole configuration.
    double flops;
};

// Checks `knobs`, as try_options has them, on the first spec and the first of its `shapes`.
bool submission_plan_try(const struct submission *submission, const struct strings *shapes,
                         const struct strings *knobs, struct try_plan *out, struct error *err);
