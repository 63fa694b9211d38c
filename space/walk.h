// Counts, lists, samples and moves among a space's valid configurations, never needing them all.
// Equal calls with equal seeds give equal results: effort is bounded in steps, not by a clock.
#pragma once

#include "space/space.h"

// Borrows the space, and holds what it has learnt about it. One thread at a time.
struct walker;

struct walker *walker_new(const struct space *space);
void walker_free(struct walker *walker);

struct space_size {
    double count;
    bool exact; // Else an estimate.
};

// With little effort (tens of milliseconds at most), so that a run starts at once.
struct space_size walker_size(struct walker *walker);

// How hard to try for an exact count, in time on a current processor and in memory.
enum effort {
    EFFORT_LITTLE, // Tens of milliseconds.
    EFFORT_SOME,   // A third of a second, and 24 MB.
    EFFORT_MUCH,   // Several seconds, and 256 MB.
};

struct space_size walker_count(struct walker *walker, enum effort effort);

// The last count as text: every digit if it was exact, else as in "1.23e+15".
NEVER_NULL char *walker_count_text(const struct walker *walker);

// An input error if the walker has met a constraint that overflows or makes no sense, where no
// other rules the configuration out. Also fails if walker_next() ended early, because the search
// for the next configuration was too long.
bool walker_check(const struct walker *walker, struct error *err);

// The input error for a space in which nothing valid was found. It names a few constraints that
// clash, of which none could be left out. False.
bool walker_blame_emptiness(struct walker *walker, struct error *err);

// The next valid configuration in a fixed order, each once. False after the last.
bool walker_next(struct walker *walker, uint32_t *config);
void walker_rewind(struct walker *walker);

// Uniform wherever the space can be counted. False if it finds no valid configuration.
bool walker_sample(struct walker *walker, struct rng *rng, uint32_t *config);

// A valid neighbour that differs from `from`: one knob's move if it can, else several knobs'. False
// if it finds none. Takes well under a microsecond in an ordinary space.
bool walker_move(struct walker *walker, struct rng *rng, const uint32_t *from, uint32_t *to);
