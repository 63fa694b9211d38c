// The values that an audit gives to inputs, beyond the usual random ones.
#pragma once

#include "base/text.h"
#include "schema/records/workload.h"

enum signs {
    SIGNS_BOTH,
    SIGNS_POSITIVE,
    SIGNS_NEGATIVE,
};

// Magnitudes below 2 to the power of `bits`, or what the type holds. With no bits, the usual ones.
struct span {
    int bits;
    enum signs signs;
};

// As far as the arg's type goes.
struct span span_fit(const struct workload_arg *arg, struct span span);

// Ignores the arg's range.
void draw_span(const struct workload_arg *arg, struct span span, uint64_t seed, void *data);

// "values up to 2**12".
struct short_text span_words(const struct workload_arg *arg, struct span span);

// Values that rise throughout, within the arg's range.
void draw_ascending(const struct workload_arg *arg, void *data);

// Zeros, or the end of the arg's range that is nearest.
void draw_zeros(const struct workload_arg *arg, void *data);

// True for integers, unless their range is so wide that the usual ones need not repeat.
bool has_ends(const struct workload_arg *arg);

// The lowest or the highest of the arg's usual values throughout, which fills narrow sums and
// counts soonest.
void draw_end(const struct workload_arg *arg, bool is_lowest, void *data);

// A value that outweighs the rest of the arg's usual ones, even in their sum, or an end of its
// range.
struct arg_value draw_outlier(const struct workload_arg *arg, bool is_negative, size_t position);
