// What a spec's trials are measured and ranked by: its "objective", "metrics" and "limits".
#pragma once

#include "space/spec/metric_limits.h"

// A value that a program prints.
struct spec_reading {
    char *name;    // Null if there is none to read.
    char *pattern; // A regular expression whose first group is the value. Null to look by name.
};

struct spec_goal {
    struct spec_reading objective; // Time if it has no name.
    bool maximize;
    struct spec_reading *metrics; // Further numbers that a command prints.
    size_t metric_count;
    struct strings limits;
};

struct spec;

// Reads a name, or an object with some of `keys`. The name defaults to the value's key.
bool reading_read(const struct json *value, const char *const *keys, struct spec_reading *out,
                  struct error *err);
void reading_clear(struct spec_reading *reading);

// Sets the spec's `goal`.
bool goal_read(struct spec *spec, const struct json *root, struct error *err);
void goal_clear(struct spec_goal *goal);

// That the objective and the limits are on metrics that the trials can have. A spec from a snapshot
// has lost its "check", and cannot be asked.
bool goal_check(const struct spec *spec, struct error *err);

// It borrows its name from the spec.
struct objective spec_objective(const struct spec *spec);

// Borrows both. `spec` may be null.
struct metric_limits spec_limits(const struct spec *spec, const struct shape *shape);

// True if the spec trades its objective against other metrics. A slower trial may then be the
// answer under some limit, so none is cut off.
bool spec_has_trade_offs(const struct spec *spec);
