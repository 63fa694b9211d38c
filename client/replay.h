// Runs a strategy against a recording, in place of a compiler and a device.
#pragma once

#include "results/formats/recording.h"
#include "search/search.h"

struct replay_limits {
    size_t trials;    // 0 leaves it to the stopping rule.
    size_t in_flight; // Results come back in the order of asking, this many behind.
};

struct replay {
    const struct recording_row **trials;
    size_t count;
    const struct recording_row *best; // Null if no trial was ok.
    size_t best_at;                   // Its trial's number, from 1.
    char *stop_reason;
};

// Gives the search all of `prior`'s rows as history. False if they share no knob with `space`.
bool replay_hint(struct search *search, const struct space *space, const struct recording *prior,
                 uint64_t source);

// `search` is over the recording's space. The result borrows the recording's rows.
struct replay replay_run(struct search *search, const struct recording *recording,
                         struct replay_limits limits);
void replay_clear(struct replay *replay);
