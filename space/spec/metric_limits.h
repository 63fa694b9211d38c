// Limits on a trial's metrics, such as "size <= 0.4 * N". A trial past one is ok, and cannot win.
#pragma once

#include "schema/records/outcome.h"
#include "schema/records/shape.h"

// Borrows both. {0} is no limits.
struct metric_limits {
    const struct strings *texts;
    const struct shape *shape; // The one that the trials were measured on. May be null.
};

static inline bool limits_exist(struct metric_limits limits)
{
    return limits.texts && limits.texts->count > 0;
}

// Appends the metrics that a limit names, each once, and "time" for time in any unit. An input
// error shows a mistake in the text. `shape` may be null.
bool limit_metrics(const char *text, const struct shape *shape, struct strings *out,
                   struct error *err);

// How far the trial is past the limit that it keeps worst, as a fraction of the bound: 0 or less
// if it is within all. INFINITY if it has failed, or lacks one of their metrics.
double limits_excess(struct metric_limits limits, const struct outcome *outcome);

static inline bool limits_admit(struct metric_limits limits, const struct outcome *outcome)
{
    return !limits_exist(limits) || limits_excess(limits, outcome) <= 0;
}

// A metric that the limits name and the trial lacks, to be freed, or null.
char *limits_missing_metric(struct metric_limits limits, const struct outcome *outcome);

// The limits that the trial is past, with " and " between them, to be freed. Null if none.
char *limits_broken(struct metric_limits limits, const struct outcome *outcome);

// Appends `asked`, which may be null, and those of the `usual` limits that share no metric with
// them.
bool limits_replace(struct metric_limits usual, const struct strings *asked, struct strings *out,
                    struct error *err);
