// Configurations that come to the same launch are measured once.
#include "daemon/scheduler/task.h"

struct duplicate {
    enum outcome_status status;
    double time_ns;
    char *metrics;
    char *incumbent;
    char *message;
    bool failed_audit;
    struct strings copies; // The ok configurations that may not have run themselves.
};

static void duplicate_free(void *pointer)
{
    struct duplicate *duplicate = pointer;
    if (duplicate) {
        free(duplicate->incumbent);
        free(duplicate->message);
        free(duplicate->metrics);
        strings_clear(&duplicate->copies);
        free(duplicate);
    }
}

void duplicates_clear(struct task *task)
{
    map_clear(&task->duplicates, duplicate_free);
}

void duplicates_remember(struct task *task, const struct known_trial *trial, const char *message)
{
    if (task->duplicates.count >= SCHEDULER_DUPLICATES) {
        duplicates_clear(task);
    }
    union map_value *slot = map_put(&task->duplicates, &trial->launch, sizeof trial->launch, NULL);
    struct duplicate *duplicate = slot->pointer ? slot->pointer : xcalloc(1, sizeof *duplicate);
    if (duplicate->failed_audit) {
        return;
    }
    duplicate->status = trial->status;
    duplicate->time_ns = trial->time_ns;
    xstrset(&duplicate->metrics, trial->metrics);
    xstrset(&duplicate->incumbent, trial->status == OUTCOME_SLOW ? trial->incumbent : NULL);
    xstrset(&duplicate->message, outcome_has_time(trial->status) ? NULL : message);
    if (trial->stored && trial->status == OUTCOME_OK) {
        strings_add(&duplicate->copies, trial->config);
    }
    slot->pointer = duplicate;
}

void duplicates_resolve(struct scheduler *sched, struct task *task, const struct digest *launch)
{
    const union map_value *slot = map_find(&task->duplicates, launch, sizeof *launch);
    if (!slot) {
        return;
    }
    struct duplicate *duplicate = slot->pointer;
    const struct outcome outcome = {
        .status = duplicate->status,
        .time_ns = duplicate->time_ns,
        .metrics = duplicate->metrics,
        .samples = {duplicate->time_ns},
        .sample_count = duplicate->failed_audit,
        .message = duplicate->message ? duplicate->message : "the same code as an earlier trial",
        .dissents = duplicate->status == OUTCOME_WRONG && !duplicate->failed_audit,
    };
    const struct trial_result result = {&outcome, .pace = 1, .incumbent = duplicate->incumbent,
                                        .is_duplicate = true,
                                        .failed_audit = duplicate->failed_audit};
    for (size_t i = 0; i < task->pipeline_count;) {
        struct candidate *candidate = task->pipeline[i];
        if (candidate->state == CANDIDATE_READY && !candidate->again &&
            digest_equal(&candidate->launch, launch)) {
            if (duplicate->status == OUTCOME_OK) {
                strings_add(&duplicate->copies, candidate->config);
            }
            trial_finish(sched, candidate, &result);
        } else {
            i++;
        }
    }
}

const struct strings *duplicates_copies(const struct task *task, const struct digest *launch)
{
    const union map_value *slot = map_find(&task->duplicates, launch, sizeof *launch);
    return slot ? &((struct duplicate *)slot->pointer)->copies : NULL;
}

void duplicates_take_failure(struct task *task, const struct digest *launch,
                             const struct trial_result *result)
{
    const union map_value *slot = map_find(&task->duplicates, launch, sizeof *launch);
    if (slot) {
        struct duplicate *duplicate = slot->pointer;
        duplicate->status = result->outcome->status;
        duplicate->failed_audit = result->failed_audit;
        xstrset(&duplicate->message, result->outcome->message);
        strings_clear(&duplicate->copies);
    }
}
