// A failed order that is being repeated, for disputes.c and attribution.c.
#pragma once

#include "daemon/scheduler/state.h"

struct dispute {
    struct lease order;          // Holds its candidates.
    struct worker_ref *accusers; // Those that it has failed on. The first is the suspect.
    size_t accuser_count;
    unsigned failures; // As report_failures().
    struct outcome first;
    unsigned passes; // On controls.
    uint64_t last_control;
    bool is_suspects_turn;
    bool suspect_passed; // When it last tried.
};

// Null if that order, which begins with this candidate, is not disputed.
struct dispute *dispute_find(const struct candidate *candidate, enum order_kind kind);
struct dispute *dispute_open(const struct lease *order, const struct worker_ref *accuser,
                             unsigned failures);
void dispute_close(struct scheduler *sched, struct dispute *dispute);

// Null if it is gone.
struct worker_state *dispute_suspect(const struct scheduler *sched, const struct dispute *dispute);
bool dispute_has_accuser(const struct scheduler *sched, const struct dispute *dispute,
                         const struct worker_state *worker);
bool dispute_has_control(const struct scheduler *sched, const struct dispute *dispute);
