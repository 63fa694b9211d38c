#include "search/progress.h"

#include <stdio.h>

static const double DECAY = 1;
static const double IDLE = 20;
static const double MIN_GAIN = 0.02;
static const double PATIENCE_PER_BIT = 7;
static const double MIN_PATIENCE = 40;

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
    double patience = fmax(MIN_PATIENCE, PATIENCE_PER_BIT * fmin(log2(space_size + 1), 16));
    struct outlook outlook = {
        .converged = idle >= patience,
        .likely_gain = 1.0 / (pow(progress->trials + 1, DECAY) * (1 + idle / IDLE)),
    };
    if (outlook.converged && progress->last_gain) {
        snprintf(outlook.reason, sizeof outlook.reason, "no gain above %g%% in the last %zu trials",
                 100 * MIN_GAIN, idle);
    } else if (outlook.converged) {
        snprintf(outlook.reason, sizeof outlook.reason, "none of %zu trials was ok", idle);
    }
    return outlook;
}
