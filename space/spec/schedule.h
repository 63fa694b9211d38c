// "schedule": "auto". A client analyses the entry's loops (client/derive.h), and puts what it found
// in the place of "auto", so that a server and a store read the derived space like any other.
#pragma once

#include "space/spec/spec.h"

// What tune-loops found for one set of macros. It borrows from the spec's document.
struct analysis {
    const cJSON *knobs;
    const cJSON *constraints;
    const cJSON *notes; // Each has a "line" and a "text".
    const cJSON *plan;  // Null in a spec from a store.
    const char *description;
    bool reorders; // Some schedules reorder sums, or use vector maths functions.

    // For reduced problems: rough expressions over the shape, and shape variables.
    const char *operations;
    const char *footprint; // In bytes.
    const cJSON *repeats;  // These repeat work on the same memory.
};

// For spec_new(), once the flags are read.
bool schedule_read(struct spec *spec, const struct json *root, struct error *err);

// Null until it has been analysed.
const char *schedule_version(const struct spec *spec);

// Of the spec's sources, the one that defines the entry. Null unless it has been analysed.
const char *schedule_source(const struct spec *spec);

// The analysis for this shape's macros. If there is none it is false, and `out` has the first
// analysis, whose knobs serve lookups, or zeros.
bool schedule_find(const struct spec *spec, const struct shape *shape, struct analysis *out);

// True if some analysis found loops to schedule.
bool schedule_has_knobs(const struct spec *spec);

// Takes over `found`, which is what `tune-loops space` printed. `macros` are the shape variables
// that the code depends on.
void schedule_add(struct spec *spec, const char *source, const struct shape *macros, cJSON *found);

// The keys that make a space: the spec's own knobs and constraints, and then the derived ones.
NEVER_NULL cJSON *schedule_space_document(const struct spec *spec, const struct shape *shape);

// How many of those knobs are the spec's own. Only they are macros.
size_t schedule_own_knob_count(const struct spec *spec);

// What `tune-loops source` reads, to be freed.
char *schedule_source_request(const struct problem *problem, const uint32_t *config,
                              struct error *err);

// Appends the spec's document without its plans, which hold the source and stay out of stores.
void spec_write_stored(const struct spec *spec, struct text *out);
