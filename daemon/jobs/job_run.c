// The life of one job.
#include "daemon/jobs/job_run.h"

#include "base/file.h"

void job_release(struct job_run *job)
{
    if (--job->holders > 0 || !job->ending || !job->specs) {
        return;
    }
    for (size_t i = 0; i < job->request.specs.count; i++) {
        loaded_spec_clear(&job->specs[i].loaded);
        strings_clear(&job->specs[i].kinds);
        strings_clear(&job->specs[i].queued_kinds);
    }
    folder_remove(job->settings.folder);
    free(job->settings.folder);
    free(job->specs);
    job->specs = NULL;
}

void job_start(struct job_run *job)
{
    if (job->ending) {
        return;
    }
    for (size_t i = 0; i < job->status.task_count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        strings_add_unique(&job->specs[task->spec].kinds, task->device);
    }
    job->started = true;
    job_meet_workers(job);
    job_review(job);
}

void job_schedule(struct job_run *job)
{
    if (job->scheduled) {
        return;
    }
    struct job_start start = {
        .priority = job->request.priority,
        .total_trials = job->request.total_trials,
        .time_ms = (uint64_t)ceil(fmin(fmax(job->request.time_s, 0), 1e12) * 1000),
        .elapsed_ms = (uint64_t)(job->status.elapsed_s * 1000),
    };
    for (size_t i = 0; i < job->status.task_count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        start.ended_trials += task_status_ended(task) ? outcome_counts_total(task->counts) : 0;
    }
    job->scheduled = true;
    services_notify(job->services,
                    &(struct event){.kind = EVENT_JOB_START, .id = job->status.id, .job = &start});
    job_gather(job);
}

void job_gather(struct job_run *job)
{
    if (!job->request.total_trials || !job->scheduled || job->ending) {
        return;
    }
    struct event event = {EVENT_JOB_GATHER, job->status.id, .is_gathering = false};
    for (size_t i = 0; !event.is_gathering && i < job->status.task_count; i++) {
        const struct task_run *task = job->tasks[i];
        event.is_gathering = task && task_run_is_starting(task);
    }
    services_notify(job->services, &event);
}

static void begin_ending(struct job_run *job, enum job_state verdict)
{
    job->ending = true;
    job->verdict = verdict;
    uploads_release(job->jobs->uploads, -job->status.id);
    for (size_t i = 0; i < job->status.task_count; i++) {
        if (job->tasks[i]) {
            task_run_cancel(job->tasks[i]);
        }
    }
    if (job->scheduled) {
        job->status.elapsed_s =
            (double)scheduler_job_elapsed_ms(job->services->scheduler, job->status.id) / 1000;
        bool may_audit = verdict == JOB_CANCELLED && job->services->phase == SERVER_SERVING &&
                         !job->services->trouble;
        enum event_kind kind = may_audit ? EVENT_JOB_CANCEL : EVENT_JOB_END;
        services_notify(job->services, &(struct event){.kind = kind, .id = job->status.id});
    }
}

void job_stop(struct job_run *job, const struct error *err)
{
    if (job->ending) {
        return;
    }
    job->holders++;
    if (err) {
        xstrset(&job->status.error, err->message);
        job->status.error_kind = err->kind;
    }
    begin_ending(job, err ? JOB_FAILED : JOB_CANCELLED);
    job_review(job);
    job_release(job);
}

static bool has_work_left(const struct job_run *job, bool *failed)
{
    bool left = false;
    for (size_t i = 0; i < job->status.task_count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        left = left || (!job->ending && !task_status_ended(task));
        *failed = *failed || task->error;
    }
    char *lacks = left || job->ending ? NULL : job_lacks(job);
    left = left || lacks;
    free(lacks);
    return left;
}

void job_review(struct job_run *job)
{
    bool failed = false;
    if (job->closed || job->live_tasks > 0 || has_work_left(job, &failed)) {
        return;
    }
    if (!job->ending) {
        begin_ending(job, failed ? JOB_FAILED : JOB_DONE);
    }
    job_save_ending(job);
}
