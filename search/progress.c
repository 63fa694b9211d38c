#include "search/progress.h"

#include <stdio.h>

// A smaller gain may be noise. Several of them add up.
static const double MIN_GAIN = 0.02;

// Trials without a gain before it stops: so many for each doubling of the space, within limits.
static const double PATIENCE_PER_DOUBLING = 7;
static const double MIN_PATIENCE = 40;
static const double MAX_PATIENCE = 112;

// This many trials without a gain halve the hope of one.
static const double HOPE_HALF_LIFE = 20;

void progress_note(struct progress *progress, struct result result, bool repeat)
{
    progress->trials += !repeat;
    if (result.status == OUTCOME_OK &&
        (!progress->last_gain || result.cost < progress->mark - MIN_GAIN * fabs(progress->mark))) {
        progress->last_gain = progress->trials;
        progress->mark = result.cost;
    }
}

struct outlook progress_outlook(const struct progress *progress, double space_size)
{
    size_t idle = progress->trials - progress->last_gain;
    double patience = PATIENCE_PER_DOUBLING * log2(space_size + 1);
    struct outlook outlook = {
        .converged = idle >= fmin(fmax(patience, MIN_PATIENCE), MAX_PATIENCE),
        .likely_gain = 1 / ((progress->trials + 1) * (1 + idle / HOPE_HALF_LIFE)),
    };
    if (outlook.converged && progress->last_gain) {
        snprintf(outlook.reason, sizeof outlook.reason, "no gain above %g%% in the last %zu trials",
                 100 * MIN_GAIN, idle);
    } else if (outlook.converged) {
        snprintf(outlook.reason, sizeof outlook.reason, "none of %zu trials was ok", idle);
    }
    return outlook;
}
