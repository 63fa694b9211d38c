#include "search/progress.h"

#include <stdio.h>

// A smaller gain may be noise. Several of them add up.
static const double MIN_GAIN = 0.02;

// Trials without a gain before it stops: so many for each doubling of the space, within limits.
static const double PATIENCE_PER_DOUBLING = 7;
static const double MIN_PATIENCE = 40;
static const double MAX_PATIENCE = 112;

// This many trials without a gain halve the hope of one.
static const double GAIN_HALF_LIFE = 20;

static void note_gain(struct search_progress *progress, const struct ok_trial *trial)
{
    double least = fmax(MIN_GAIN, progress->noise);
    if (!progress->last_gain || trial->cost < progress->mark - least * fabs(progress->mark)) {
        progress->last_gain = trial->number;
        progress->mark = trial->cost;
    }
}

static void forget(struct search_progress *progress, uint64_t key)
{
    size_t kept = 0;
    progress->last_gain = 0;
    for (size_t i = 0; i < progress->ok_count; i++) {
        if (progress->ok_trials[i].key != key) {
            note_gain(progress, &progress->ok_trials[i]);
            progress->ok_trials[kept++] = progress->ok_trials[i];
        }
    }
    progress->ok_count = kept;
}

void progress_note(struct search_progress *progress, uint64_t key, struct search_result result,
                   bool repeat)
{
    progress->trials += !repeat;
    if (result_may_win(result)) {
        const struct ok_trial trial = {key, progress->trials, result.cost};
        *ARRAY_PUSH(progress->ok_trials, progress->ok_count) = trial;
        note_gain(progress, &trial);
    } else if (repeat && result.status != OUTCOME_SLOW) {
        forget(progress, key);
    }
    if (result.status == OUTCOME_OK && !progress->last_gain &&
        (!progress->last_approach || result.excess < (1 - MIN_GAIN) * progress->least_excess)) {
        progress->last_approach = progress->trials;
        progress->least_excess = result.excess;
    }
}

size_t progress_trials_since_gain(const struct search_progress *progress)
{
    return progress->last_gain ? progress->trials - progress->last_gain : 0;
}

void progress_clear(struct search_progress *progress)
{
    free(progress->ok_trials);
}

struct outlook progress_outlook(const struct search_progress *progress, double space_size)
{
    size_t idle =
        progress->trials - (progress->last_gain ? progress->last_gain : progress->last_approach);
    double patience = PATIENCE_PER_DOUBLING * log2(space_size + 1);
    struct outlook outlook = {
        .converged = idle >= fmin(fmax(patience, MIN_PATIENCE), MAX_PATIENCE),
        .likely_gain = 1 / ((progress->trials + 1) * (1 + idle / GAIN_HALF_LIFE)),
    };
    if (outlook.converged && progress->last_gain) {
        snprintf(outlook.reason, sizeof outlook.reason,
                 "no gain above %.0f%% in the last %zu trials",
                 100 * fmax(MIN_GAIN, progress->noise), idle);
    } else if (outlook.converged && progress->last_approach) {
        snprintf(outlook.reason, sizeof outlook.reason,
                 "none of the last %zu trials came nearer to the limits", idle);
    } else if (outlook.converged) {
        snprintf(outlook.reason, sizeof outlook.reason, "none of %zu trials was ok", idle);
    }
    return outlook;
}
