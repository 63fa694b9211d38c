// What became of one candidate. A failure is a status, never a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "schema/records/metrics.h"

enum outcome_status {
    OUTCOME_OK,
    OUTCOME_SLOW, // Stopped early: its time is a lower bound.
    OUTCOME_WRONG,
    OUTCOME_CRASH,
    OUTCOME_TIMEOUT,
    OUTCOME_BUILD_ERROR,
    OUTCOME_STATUS_COUNT,
};

enum {
    OUTCOME_MAX_SAMPLES = 32,
    OUTCOME_MAX_MESSAGE = 4000,
};

struct outcome {
    enum outcome_status status;
    double time_ns;                      // Only if outcome_has_time(). 0 if it was not recorded.
    double samples[OUTCOME_MAX_SAMPLES]; // Of its cost, if that was measured several times.
    size_t sample_count;
    char *message;  // Owned. Null if there is nothing to say.
    bool dissents;  // Wrong, in the same way as another wrong candidate.
    double wall_ms; // What it cost to measure, without waiting for the device.
    char *metrics;  // Owned. Those besides its time: see metrics.h.
};

// As stores and --json spell them: "ok", "slow", "wrong", "crash", "timeout", "build_error".
const char *outcome_status_name(enum outcome_status status);
bool outcome_status_parse(const char *name, enum outcome_status *out);

static inline bool outcome_has_time(enum outcome_status status)
{
    return status == OUTCOME_OK || status == OUTCOME_SLOW;
}

// Its value of the objective's metric, and the cost that it ranks by. 0 for a failure.
double outcome_value(const struct outcome *outcome, struct objective objective);
double outcome_cost(const struct outcome *outcome, struct objective objective);

// Adds up counts by status.
static inline uint64_t outcome_counts_total(const uint64_t counts[OUTCOME_STATUS_COUNT])
{
    uint64_t total = 0;
    for (size_t i = 0; i < OUTCOME_STATUS_COUNT; i++) {
        total += counts[i];
    }
    return total;
}

// The samples' median distance from their median, as a fraction of it, which one stall does not
// move. NaN for fewer than three, where a stall cannot be told from the rest.
double outcome_spread(const struct outcome *outcome);

// One line of a failure's message, which may be null, to be freed: a compiler's first error,
// without the file and line before it, or else the first line.
char *outcome_cause(enum outcome_status status, const char *message);

// Sets a message, cut to OUTCOME_MAX_MESSAGE, with bytes that are not UTF-8 replaced.
void outcome_set_message(struct outcome *outcome, const char *message);
struct outcome outcome_copy(const struct outcome *outcome);
void outcome_clear(struct outcome *outcome);

// Sorts `values`, of which there is at least one, and interpolates. 0.5 gives the median.
double quantile(double *values, size_t count, double fraction);
