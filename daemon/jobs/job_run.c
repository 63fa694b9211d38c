// The life of one job.
#include <stdarg.h>
#include <stdio.h>

#include "base/file.h"
#include "daemon/tasks/task_run.h"

enum {
    MOST_NOTES = 200
};

void job_hold(struct job_run *job)
{
    job->holders++;
}

void job_release(struct job_run *job)
{
    if (--job->holders > 0 || !job->ending || !job->specs) {
        return;
    }
    for (size_t i = 0; i < job->request.specs.count; i++) {
        siblings_clear(&job->specs[i]);
        strings_clear(&job->specs[i].kinds);
        strings_clear(&job->specs[i].queued_kinds);
        spec_shapes_free(job->specs[i].shapes, job->specs[i].shape_count);
        build_cache_free(job->specs[i].cache);
        spec_manifest_clear(&job->specs[i].manifest);
        spec_free(job->specs[i].spec);
    }
    folder_remove(job->folder);
    free(job->folder);
    free(job->specs);
    job->specs = NULL;
}

void job_note(struct job_run *job, const char *format, ...)
{
    char note[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(note, sizeof note, format, args);
    va_end(args);
    if (job->status.notes.count < MOST_NOTES && !strings_contain(&job->status.notes, note)) {
        strings_add(&job->status.notes, note);
        job->status.revision++;
    }
}

void job_start(struct job_run *job)
{
    if (job->ending) {
        return;
    }
    for (size_t i = 0; i < job->status.task_count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        if (!strings_contain(&job->specs[task->spec].kinds, task->device)) {
            strings_add(&job->specs[task->spec].kinds, task->device);
        }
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
    server_notify(job->server,
                  &(struct event){.kind = EVENT_JOB_START, .id = job->status.id, .job = &start});
    job_gather(job);
}

void job_gather(struct job_run *job)
{
    if (!job->request.total_trials || !job->scheduled || job->ending) {
        return;
    }
    struct event event = {.kind = EVENT_JOB_GATHER, .id = job->status.id};
    for (size_t i = 0; !event.waiting && i < job->status.task_count; i++) {
        const struct task_run *task = job->tasks[i];
        event.waiting = task && task_is_starting(task);
    }
    server_notify(job->server, &event);
}

static void begin_ending(struct job_run *job, enum job_state verdict)
{
    job->ending = true;
    job->verdict = verdict;
    for (size_t i = 0; i < job->status.task_count; i++) {
        if (job->tasks[i]) {
            task_run_give_up_waiting(job->tasks[i]);
        }
    }
    if (job->scheduled) {
        job->status.elapsed_s =
            (double)scheduler_job_elapsed_ms(job->server->scheduler, job->status.id) / 1000;
        bool may_audit = verdict == JOB_CANCELLED && job->server->phase == SERVER_SERVING &&
                         !job->server->trouble;
        enum event_kind kind = may_audit ? EVENT_JOB_CANCEL : EVENT_JOB_END;
        server_notify(job->server, &(struct event){.kind = kind, .id = job->status.id});
    }
}

void job_stop(struct job_run *job, const struct error *err)
{
    if (job->ending) {
        return;
    }
    job_hold(job);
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
