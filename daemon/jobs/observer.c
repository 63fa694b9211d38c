// Takes what a job's tasks report into its status.
#include "daemon/jobs/job_run.h"

enum {
    MOST_NOTES = 200
};

static struct task_status *status_of(void *job, size_t index)
{
    return &((struct job_run *)job)->status.tasks[index];
}

static void on_change(void *context, enum task_change change)
{
    struct job_run *job = context;
    job->changed |= change != TASK_STARTING;
    job->status.revision += change != TASK_OPENED && change != TASK_OPENED_FRESH;
    if (change == TASK_OPENED_FRESH) {
        job_save_if_due(job);
    } else if (change == TASK_STARTING) {
        job_schedule(job);
    } else if (change == TASK_IMPROVED) {
        job->gain_revision = job->status.revision;
        job_answer_watchers(job);
    }
}

static bool on_note(void *job, const char *text)
{
    struct job_status *status = &((struct job_run *)job)->status;
    bool is_new = !strings_contain(&status->notes, text);
    if (is_new && status->notes.count < MOST_NOTES) {
        strings_add(&status->notes, text);
        status->revision++;
    }
    return is_new;
}

static void on_try_built(void *context, const char *commands, const char *output)
{
    struct job_run *job = context;
    xstrset(&job->status.build_commands, commands);
    xstrset(&job->status.build_output, output);
}

static void on_try_ran(void *context, const struct outcome *outcome)
{
    struct job_run *job = context;
    outcome_clear(&job->status.outcome);
    job->status.outcome = outcome_copy(outcome);
}

static void on_end(void *context, size_t index, enum error_kind error, struct task_run *again)
{
    struct job_run *job = context;
    job->status.error_kind = error > job->status.error_kind ? error : job->status.error_kind;
    job->tasks[index] = again;
    job->holders += again != NULL;
    job->live_tasks -= again == NULL;
    job->status.revision++;
    job->changed = true;
    job_review(job);
}

static void on_free(void *job)
{
    job_release(job);
}

const struct task_observer job_observer = {
    .status = status_of,
    .changed = on_change,
    .note = on_note,
    .try_built = on_try_built,
    .try_ran = on_try_ran,
    .ended = on_end,
    .freed = on_free,
};
