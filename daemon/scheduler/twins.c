// Configurations that come to the same launch are measured once.
#include "daemon/scheduler/state.h"

struct twin {
    enum outcome_status status;
    double time_ns;
    char *rival;
    char *message;
};

static void twin_free(void *pointer)
{
    struct twin *twin = pointer;
    if (twin) {
        free(twin->rival);
        free(twin->message);
        free(twin);
    }
}

void twins_clear(struct task *task)
{
    map_clear(&task->twins, twin_free);
}

void twins_remember(struct task *task, const struct known_trial *trial, const char *message)
{
    if (task->twins.count >= SCHEDULER_TWINS) {
        twins_clear(task);
    }
    union map_value *slot = map_put(&task->twins, &trial->launch, sizeof trial->launch, NULL);
    twin_free(slot->pointer);
    struct twin *twin = xcalloc(1, sizeof *twin);
    twin->status = trial->status;
    twin->time_ns = trial->time_ns;
    twin->rival = trial->status == OUTCOME_SLOW ? xstrdup(trial->rival) : NULL;
    twin->message = outcome_has_time(trial->status) ? NULL : xstrdup(message);
    slot->pointer = twin;
}

void twins_resolve(struct scheduler *sched, struct task *task, const struct digest *launch)
{
    const union map_value *slot = map_find(&task->twins, launch, sizeof *launch);
    if (!slot) {
        return;
    }
    const struct twin *twin = slot->pointer;
    const struct outcome outcome = {
        .status = twin->status,
        .time_ns = twin->time_ns,
        .message = twin->message ? twin->message : "the same code as an earlier trial",
        .dissents = twin->status == OUTCOME_WRONG,
    };
    const struct result result = {&outcome, .pace = 1, .rival = twin->rival, .is_twin = true};
    for (size_t i = 0; i < task->pipeline_count;) {
        struct candidate *candidate = task->pipeline[i];
        if (candidate->state == CANDIDATE_READY && !candidate->again &&
            digest_equal(&candidate->launch, launch)) {
            trial_finish(sched, candidate, &result);
        } else {
            i++;
        }
    }
}
