// A failure that one worker alone has seen is recorded, so that a lone worker never waits. It is
// disputed once another worker is there, in this run or a later one. Any failure is measured again
// once there is a worker that allows more memory.
#include <math.h>

#include "daemon/scheduler/state.h"
#include "schema/records/shortage.h"

// By launch, so that it serves the candidate's duplicates too.
struct witness witness_of(const struct candidate *candidate)
{
    const union map_value *slot =
        map_find(&candidate->task->trust.witnesses, &candidate->launch, sizeof candidate->launch);
    return slot ? *(struct witness *)slot->pointer : (struct witness){0};
}

void witness_note(const struct candidate *candidate, const struct worker_state *worker,
                  bool confirms)
{
    union map_value *slot = map_put(&candidate->task->trust.witnesses, &candidate->launch,
                                    sizeof candidate->launch, NULL);
    free(slot->pointer);
    slot->pointer = xmemdup(&(struct witness){true, worker->ref, confirms}, sizeof(struct witness));
}

static void add(struct task *task, struct unconfirmed_failure failure)
{
    *ARRAY_PUSH(task->trust.unconfirmed, task->trust.unconfirmed_count) = failure;
}

// If the default fails, another comes to serve as the reference, and the default may yet
// overrule it. A failed audit stands for the rest of its run.
void unconfirmed_take(struct scheduler *sched, const struct candidate *candidate,
                      const struct trial_result *result)
{
    struct task *task = candidate->task;
    const struct witness witness = witness_of(candidate);
    if (!witness.exists || witness.confirms || result->failed_audit) {
        return;
    }
    add(task, (struct unconfirmed_failure){xstrdup(candidate->config), result->outcome->status,
                                           .worker = witness.worker});
    if (task->needs_reference_candidate && !task->new_default && task_trials(task) == 1 &&
        result->outcome->status != OUTCOME_WRONG &&
        !workers_have_other(sched, task, &witness.worker, 1)) {
        task->new_default = xstrdup(candidate->config);
    }
}

static bool is_queued(const struct task *task, const char *config)
{
    for (size_t i = 0; i < task->pipeline_count; i++) {
        if (strcmp(task->pipeline[i]->config, config) == 0) {
            return true;
        }
    }
    return false;
}

void unconfirmed_start(struct task *task, const struct known_trials *stored)
{
    for (size_t i = 0; i < stored->count; i++) {
        const struct known_trial *trial = &stored->items[i];
        if (trial->status != OUTCOME_WRONG || !is_queued(task, trial->config)) {
            add(task,
                (struct unconfirmed_failure){xstrdup(trial->config), trial->status,
                                             worker_ref_of(0, trial->worker, trial->memory_limit),
                                             trial->failed_audit, trial->confirmed});
        }
    }
}

static double most_memory(const struct scheduler *sched, const struct task *task)
{
    double most = 0;
    for (size_t i = 0; i < sched->worker_count; i++) {
        const struct worker_state *worker = sched->workers[i];
        most = worker_is_able(worker, task) ? fmax(most, worker->ref.memory_limit) : most;
    }
    return most;
}

// True if it is measured again. One that failed its audit passes as a trial anywhere, so it starts
// afresh, and is audited again if it is still best. So does one whose worker is unknown.
static bool reopen(struct scheduler *sched, struct task *task,
                   const struct unconfirmed_failure *failure, double memory_limit)
{
    bool has_room = shortage_has_eased(failure->worker.memory_limit, memory_limit);
    if (!has_room &&
        (failure->is_confirmed || !workers_have_other(sched, task, &failure->worker, 1))) {
        return false;
    }
    struct candidate *candidate = pipeline_add(sched, task, failure->config);
    candidate->again = true;
    candidate->before = failure->status;
    if (!has_room && !failure->failed_audit && *failure->worker.name) {
        dispute_reopen(candidate, &failure->worker);
    }
    return true;
}

// No trial may run beside a final, whose finalists take the place of all leaders.
void unconfirmed_review(struct scheduler *sched, struct task *task)
{
    struct trust *trust = &task->trust;
    bool is_worthwhile = proofs_are_possible(task) || (task->new_trials == 0 && !task->out_of_time);
    if (trust->reviewed_at == task->pool->arrivals || task->checks > 0 || !is_worthwhile) {
        return;
    }
    trust->reviewed_at = task->pool->arrivals;
    double memory_limit = most_memory(sched, task);
    size_t kept = 0;
    for (size_t i = 0; i < trust->unconfirmed_count; i++) {
        const struct unconfirmed_failure *failure = &trust->unconfirmed[i];
        if (reopen(sched, task, failure, memory_limit)) {
            free(failure->config);
        } else {
            trust->unconfirmed[kept++] = *failure;
        }
    }
    trust->unconfirmed_count = kept;
}

void unconfirmed_clear(struct task *task)
{
    for (size_t i = 0; i < task->trust.unconfirmed_count; i++) {
        free(task->trust.unconfirmed[i].config);
    }
    free(task->trust.unconfirmed);
    map_clear(&task->trust.witnesses, free);
}
