// What audits.c and audit_results.c share.
#pragma once

#include "daemon/scheduler/state.h"

static inline void leader_release(struct scheduler *sched, struct leader *held)
{
    if (held->candidate) {
        candidate_release(sched, held->candidate);
    }
    *held = (struct leader){0};
}

static inline bool leader_is_of(const struct leader *leader, const char *config)
{
    return leader->candidate && strcmp(leader->candidate->config, config) == 0;
}
