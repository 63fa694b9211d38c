// Fixes a group's knobs one at a time, and keeps the bound of every part of its constraints, so
// that a constraint is known to hold or to fail long before all its knobs are fixed.
//
// To try the knob at a level: narrowing_enter(), any number of narrowing_fix() or narrowing_next(),
// each followed by work on later levels, and narrowing_leave().
#pragma once

#include "space/walk/domain.h"
#include "space/walk/plan.h"
#include "space/walk/term.h"

struct check {
    struct test test;
    struct term *root;
    bool holds; // Whatever the open knobs become.
};

// The terms of one check that one knob affects, children first.
struct watch {
    struct check *check;
    struct term **terms;
    size_t term_count;
    struct term_state *saved;
};

struct level {
    struct domain domain;
    struct watch *watches;
    size_t watch_count;
    struct watch **open; // Those that did not yet hold when the level was entered.
    size_t open_count;
};

struct narrowing {
    struct arena arena;
    struct level *levels;
    size_t level_count;
    struct check *checks;
    size_t check_count;
    size_t term_count;
    uint32_t *choices; // A whole configuration, of which only this group's knobs matter.
    size_t config_size;
    bool empty;     // Bounds alone show that nothing is valid.
    uint64_t steps; // Work done so far.

    bool doubtful;                // Some check has given a fault that is a mistake.
    const struct check *mistaken; // The first that did so where all the others held.
    uint32_t *mistaken_choices;
};

// `pins` gives the only choice of some knobs, and KNOB_NO_CHOICE for the others. It may be null.
void narrowing_init(struct narrowing *narrowing, const struct space *space,
                    const struct plan_group *plan, const uint32_t *pins);
void narrowing_clear(struct narrowing *narrowing);

// Works every term out with no knob fixed. For narrowing_init() and after domains shrink.
void narrowing_reset(struct narrowing *narrowing);

// Drops the values that bounds rule out whatever the other knobs are.
void narrowing_drop_values(struct narrowing *narrowing);

void narrowing_enter(struct level *level);
void narrowing_leave(struct level *level);

// False if that makes a check fail.
bool narrowing_fix(struct narrowing *narrowing, struct level *level, uint32_t class_id);

// Fixes the knob to the first classes from `run->end` on that may be valid, and makes them the run.
// There are several only if they are alike to the later levels. False if there is none, or if
// `step_limit` is passed.
bool narrowing_next(struct narrowing *narrowing, struct level *level, struct class_range *run,
                    uint64_t step_limit);

// Whether the configuration is valid, once every level is fixed.
bool narrowing_complete(struct narrowing *narrowing);

struct key_entry {
    uint32_t label;
    uint32_t contents[2];
};

// Writes all that the levels from `level` on need to know of the earlier ones, in at most one entry
// more than there are terms, and returns its size in bytes. Equal keys have equal ways to go on.
size_t narrowing_key(struct narrowing *narrowing, uint32_t level, struct key_entry *key);

// Of an expression over all values of the space's knobs.
struct bound narrowing_bound(const struct space *space, const struct node *node);
