// Which workers can check each other's verdicts, and which are set aside as faulty.
#include <stdio.h>

#include "daemon/scheduler/state.h"

enum {
    MOST_FAULTS = 3,
    SET_ASIDE_MINUTES = 10, // Twice as long each time.
    MOST_DOUBLINGS = 7,
};

struct worker_ref worker_ref_of(uint64_t id, const char *name, double memory_limit)
{
    struct worker_ref ref = {.id = id, .memory_limit = memory_limit};
    snprintf(ref.name, sizeof ref.name, "%s", name ? name : "");
    return ref;
}

bool worker_is_able(const struct worker_state *worker, const struct task *task)
{
    return worker->pool == task->pool && worker_serves(worker) && worker->faults < MOST_FAULTS;
}

struct worker_state *worker_resolve(const struct scheduler *sched, const struct task *task,
                                    const struct worker_ref *ref)
{
    struct worker_state *same = find_by_id(&sched->workers_by_id, ref->id);
    if (same && same->present) {
        return worker_is_able(same, task) ? same : NULL;
    }
    for (size_t i = 0; i < sched->worker_count; i++) {
        struct worker_state *worker = sched->workers[i];
        if (worker_is_able(worker, task) && (!*ref->name || !strcmp(worker->ref.name, ref->name))) {
            return worker;
        }
    }
    return NULL;
}

// Workers on one host have one name by default, and yet may have a device each. But one that has
// been silent since its namesake joined may have started again as that one.
static bool share_device(const struct worker_state *one, const struct worker_state *other)
{
    return one == other ||
           (!strcmp(one->ref.name, other->ref.name) &&
            (one->is_lane || one->seen_at < other->joined_at || other->seen_at < one->joined_at));
}

bool worker_is_among(const struct scheduler *sched, const struct task *task,
                     const struct worker_state *worker, const struct worker_ref *refs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct worker_state *named = worker_resolve(sched, task, &refs[i]);
        if (named ? share_device(named, worker) : !strcmp(worker->ref.name, refs[i].name)) {
            return true;
        }
    }
    return false;
}

bool workers_have_other(const struct scheduler *sched, const struct task *task,
                        const struct worker_ref *refs, size_t count)
{
    for (size_t i = 0; i < sched->worker_count; i++) {
        const struct worker_state *worker = sched->workers[i];
        if (worker_is_able(worker, task) && !worker_is_among(sched, task, worker, refs, count)) {
            return true;
        }
    }
    return false;
}

static void distrust(struct scheduler *sched, struct task *task, const struct worker_state *worker,
                     const char *note)
{
    emit(sched, ACTION_DISTRUST, task)->distrust =
        (struct distrust_action){worker->id, .note = action_text(sched, note)};
    *track_record_of(task, worker->id) = (struct track_record){.worker = worker->id};
    task->trust.lost_worker = true;
}

// Its trouble may pass, or concern one job alone, so it comes back in time to prove itself anew.
void worker_set_aside(struct scheduler *sched, struct worker_state *worker, const char *reason)
{
    unsigned minutes = SET_ASIDE_MINUTES << worker->times_set_aside;
    worker->times_set_aside += worker->times_set_aside < MOST_DOUBLINGS;
    worker_set_state(worker, worker->present, sched->now + minutes * UINT64_C(60000));
    char *note = xformat("warning: worker %s is set aside, and its trials are measured again: %s. "
                         "It gets no work for %u minutes, or until it is restarted",
                         worker->ref.name, reason, minutes);
    for (size_t i = 0; i < sched->job_count; i++) {
        for (size_t j = 0; j < sched->jobs[i]->task_count; j++) {
            if (track_record_find(sched->jobs[i]->tasks[j], worker->id)) {
                distrust(sched, sched->jobs[i]->tasks[j], worker, note);
            }
        }
    }
    free(note);
}
