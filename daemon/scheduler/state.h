// The scheduler as a whole, and the actions that it has yet to hand out.
#pragma once

#include "base/rng.h"
#include "daemon/scheduler/task.h"
#include "daemon/scheduler/worker.h"

struct scheduler {
    struct scheduler_limits limits;
    uint64_t now;
    uint64_t outer_now;
    uint64_t last_id;
    struct rng rng;
    bool paused;
    size_t building;
    size_t leases;
    uint64_t results; // With the next, how often workers are lost by chance.
    uint64_t chance_losses;
    struct job **jobs;
    size_t job_count;
    struct pool **pools;
    size_t pool_count;
    struct worker_state **workers;
    size_t worker_count;
    uint64_t *touched; // The tasks that may have changed since their last verdict.
    size_t touched_count;
    struct map tasks_by_id;
    struct map candidates_by_id;
    struct map workers_by_id;
    struct action *actions;
    size_t action_count;
    size_t actions_taken;
    struct strings action_texts;
};

static inline void running_mean(double *mean, double sample)
{
    *mean = *mean > 0 ? *mean + (sample - *mean) / 4 : sample;
}

// scheduler.c. An action's address lasts until the next is emitted.
struct action *emit(struct scheduler *sched, enum action_kind kind, struct task *task);

// A copy that lasts as long as the actions do. Null for null.
char *action_text(struct scheduler *sched, const char *text);
struct pool *pool_of(struct scheduler *sched, const char *device);
