// Counts the trials since the last gain. That is the stopping rule where no model stops a search
// sooner. It reads only the order of results, so a resumed run agrees with the first.
#pragma once

#include "search/strategy.h"

struct ok_trial {
    uint64_t key;
    size_t number;
    double cost;
};

// Starts as {0}.
struct search_progress {
    size_t trials;
    double noise;         // A gain below this fraction does not count, if it is above the usual.
    size_t last_gain;     // The number of the trial that set `mark`; 0 until one is ok.
    double mark;          // The best cost, as of the last gain that counted.
    size_t last_approach; // While none is within the limits, the trial that set `least_excess`.
    double least_excess;
    struct ok_trial *ok_trials;
    size_t ok_count;
};

// `key` stands for the configuration, and `repeat` says that it has been told before. If it was ok
// then and has now failed, it is as if it had always failed.
void progress_note(struct search_progress *progress, uint64_t key, struct search_result result,
                   bool repeat);

// 0 until a trial may win.
size_t progress_trials_since_gain(const struct search_progress *progress);

void progress_clear(struct search_progress *progress);
struct outlook progress_outlook(const struct search_progress *progress, double space_size);
