// One set of values for a dataset's random inputs.
#pragma once

#include "worker/audit/draws.h"
#include "worker/measure/dataset.h"

// In place of the index of the one arg that a round changes. The others get usual values.
#define ALL_ARGS SIZE_MAX

// What lies around an outlier.
enum background {
    BACKGROUND_SPAN,
    BACKGROUND_END, // In integers: the lowest, or if `is_negative` the highest.
    BACKGROUND_ZEROS,
    BACKGROUND_ASCENDING,
    BACKGROUND_EQUAL, // The same in all args.
    BACKGROUND_COUNT,
};

enum outlier {
    OUTLIER_NONE,
    OUTLIER_LAST, // Where a missing tail shows, however long a sum is.
    OUTLIER_FIRST,
    OUTLIER_ANYWHERE,
};

struct round {
    struct span reals;
    struct span integers;
    enum outlier outlier;
    bool is_negative;
    enum background background;
    const struct arg_value *key; // What the outlier is, if not just large.
    enum element_type key_type;  // Of the args that get it. Any real type stands for all.
};

// False if it would tell nothing new, or would blame a kernel that is right.
bool round_suits(const struct round *round, const struct dataset *dataset);

bool round_changes(const struct dataset *dataset, size_t index, size_t chosen);

// An arg with a range stays within it.
struct span round_span(const struct round *round, const struct workload_arg *arg);

void round_draw(const struct round *round, const struct dataset *dataset, size_t chosen,
                uint64_t seed);

// "when 'x' has values up to 2**12", and the line of spec that would rule that out. To be freed.
NEVER_NULL char *round_way(const struct round *round, const struct dataset *dataset, size_t chosen);
NEVER_NULL char *round_remedy(const struct dataset *dataset, size_t chosen);

// The spans that one arg has been given, above zero and below, as a bit for each number of bits.
// Starts as {0}.
struct reach {
    uint64_t passed[2];
    uint64_t failed[2];
    bool is_limited; // The default failed on some.
};

void reach_note(struct reach *reach, const struct workload_arg *arg, struct span span, bool passed);

// "from -2**4 to 2**12".
struct short_text reach_text(const struct reach *reach, const struct workload_arg *arg);
