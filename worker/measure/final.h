// Decides how long finalists take turns, and what their times are. Runs nothing and reads no clock.
// They are compared round by round, so whatever slows the machine for a while slows them alike.
#pragma once

#include "schema/records/outcome.h"

struct finalist {
    double samples[OUTCOME_MAX_SAMPLES]; // One a round, from the first.
    size_t sample_count;
    bool is_out; // It failed, or was dropped as a clear loser.
};

// Starts with zeroed finalists, which the caller owns.
struct final {
    struct finalist *finalists;
    size_t count;
    uint64_t limit_ms;          // 0 for none.
    struct objective objective; // Unless it is time, the samples are costs of a printed score.
};

// Every other round goes backwards, so that a steady drift favours nobody.
static inline size_t final_whose_turn(const struct final *final, size_t round, size_t place)
{
    return round % 2 ? final->count - 1 - place : place;
}

// Call it once each finalist that is not out has one more sample. Drops the clear losers, and says
// whether another round is needed.
bool final_end_round(struct final *final, double spent_ns);

// Sets the status, the time and the samples of a finalist that did not fail.
void final_conclude(const struct final *final, size_t index, struct outcome *out);
