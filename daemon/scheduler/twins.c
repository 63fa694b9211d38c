// Configurations that come to the same launch are measured once.
#include "daemon/scheduler/state.h"

struct twin {
    enum outcome_status status;
    double time_ns;
    char *rival;
    char *message;
    bool failed_audit;
    struct strings copies; // The ok configurations that may not have run themselves.
};

static void twin_free(void *pointer)
{
    struct twin *twin = pointer;
    if (twin) {
        free(twin->rival);
        free(twin->message);
        strings_clear(&twin->copies);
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
    struct twin *twin = slot->pointer ? slot->pointer : xcalloc(1, sizeof *twin);
    if (twin->failed_audit) {
        return;
    }
    twin->status = trial->status;
    twin->time_ns = trial->time_ns;
    xstrset(&twin->rival, trial->status == OUTCOME_SLOW ? trial->rival : NULL);
    xstrset(&twin->message, outcome_has_time(trial->status) ? NULL : message);
    if (trial->stored && trial->status == OUTCOME_OK) {
        strings_add(&twin->copies, trial->config);
    }
    slot->pointer = twin;
}

void twins_resolve(struct scheduler *sched, struct task *task, const struct digest *launch)
{
    const union map_value *slot = map_find(&task->twins, launch, sizeof *launch);
    if (!slot) {
        return;
    }
    struct twin *twin = slot->pointer;
    const struct outcome outcome = {
        .status = twin->status,
        .time_ns = twin->time_ns,
        .samples_ns = {twin->time_ns},
        .sample_count = twin->failed_audit,
        .message = twin->message ? twin->message : "the same code as an earlier trial",
        .dissents = twin->status == OUTCOME_WRONG && !twin->failed_audit,
    };
    const struct result result = {&outcome, .pace = 1, .rival = twin->rival, .is_twin = true,
                                  .failed_audit = twin->failed_audit};
    for (size_t i = 0; i < task->pipeline_count;) {
        struct candidate *candidate = task->pipeline[i];
        if (candidate->state == CANDIDATE_READY && !candidate->again &&
            digest_equal(&candidate->launch, launch)) {
            if (twin->status == OUTCOME_OK) {
                strings_add(&twin->copies, candidate->config);
            }
            trial_finish(sched, candidate, &result);
        } else {
            i++;
        }
    }
}

const struct strings *twins_copies(const struct task *task, const struct digest *launch)
{
    const union map_value *slot = map_find(&task->twins, launch, sizeof *launch);
    return slot ? &((struct twin *)slot->pointer)->copies : NULL;
}

void twins_take_failure(struct task *task, const struct digest *launch, const struct result *result)
{
    const union map_value *slot = map_find(&task->twins, launch, sizeof *launch);
    if (slot) {
        struct twin *twin = slot->pointer;
        twin->status = result->outcome->status;
        twin->failed_audit = result->failed_audit;
        xstrset(&twin->message, result->outcome->message);
        strings_clear(&twin->copies);
    }
}
