// Decides how often to run one candidate, and what its time is. Runs nothing and reads no clock.
#pragma once

#include "schema/records/outcome.h"

struct race_rules {
    double incumbent_ns; // 0 if there is none.
    bool in_full;        // However slow it is.
    bool promising;
    double start_up_ns; // What first runs have lately cost this workload, beyond later ones.
    bool keeps_losers;  // One that is behind is timed briefly, and stays ok.
    bool discounts_load;
    double warm_up_ns; // For how long its runs may still be speeding up, if longer than usual.
};

// Consecutive calls, timed as one.
struct lap {
    size_t calls;
    double call_ns;    // The mean.
    double wall_ns;    // Of them all, with whatever had to be done between them.
    double excused_ns; // The part of a first lap that may have gone to page faults or other tasks.
};

enum race_verdict {
    RACE_GOES_ON,
    RACE_TIMED,
    RACE_LOST,
};

// Starts with only `rules` set. Holds no pointers, so it can live in shared memory.
struct race {
    struct race_rules rules;
    enum race_verdict verdict;
    size_t lap_count;
    double first_ns;
    double spent_ns;
    double samples_ns[OUTCOME_MAX_SAMPLES];
    size_t sample_count;
    bool only_warm_up; // The one sample is a first run, which the next will replace.
};

// When to stop a first run that has not finished, or 0 for never. A second attempt gets longer.
double race_cutoff_ns(const struct race_rules *rules, bool second_attempt);

// How many calls the next lap needs, to last about `target_ns`.
size_t lap_next_calls(const struct lap *last, double target_ns);

// The laps after the first should last this long, or be a single call.
enum {
    RACE_LAP_NS = 40000
};

enum race_verdict race_add(struct race *race, const struct lap *lap);

double race_quickest_ns(const struct race *race);

// True if it has been timed, and is near enough to the best to be a finalist.
bool race_may_lead(const struct race *race);

// Forgets the samples, for a warm candidate to be timed in another way.
void race_restart(struct race *race);

// The next race's `start_up_ns`. A kernel may build tables or start a library on its first call,
// which must not be mistaken for slowness.
double race_start_up_ns(const struct race *race);

// Sets the status, the time and the samples, once there is a verdict.
void race_conclude(const struct race *race, struct outcome *out);
