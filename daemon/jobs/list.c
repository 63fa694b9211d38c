// All of the server's jobs, and how they get through a restart.
#include "daemon/jobs/job_run.h"
#include "schema/store/farm.h"

enum {
    FINISHED_KEPT = 1000
};

struct jobs *jobs_new(struct tasks *tasks, const struct roster *roster, struct uploads *uploads,
                      const struct access *access)
{
    const struct jobs jobs = {access->services, tasks, roster, uploads, .access = access};
    return xmemdup(&jobs, sizeof jobs);
}

size_t jobs_count(const struct jobs *jobs)
{
    return jobs->count;
}

const struct job_status *jobs_status(const struct jobs *jobs, size_t index)
{
    return &jobs->items[index]->status;
}

bool jobs_is_cancelled(const struct jobs *jobs, size_t index)
{
    return jobs->items[index]->verdict == JOB_CANCELLED;
}

// The place of the first job whose id is at least this.
static size_t place_of(const struct jobs *jobs, int64_t id)
{
    size_t low = 0;
    for (size_t high = jobs->count; low < high;) {
        size_t middle = (low + high) / 2;
        bool is_before = jobs->items[middle]->status.id < id;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

struct job_run *jobs_find(const struct jobs *jobs, int64_t id)
{
    size_t at = place_of(jobs, id);
    return at < jobs->count && jobs->items[at]->status.id == id ? jobs->items[at] : NULL;
}

static void remove_job(struct jobs *jobs, size_t index)
{
    struct job_run *job = jobs->items[index];
    ARRAY_REMOVE(jobs->items, jobs->count, index);
    for (size_t i = 0; i < job->watcher_count; i++) {
        if (storage_loss(jobs->services->storage)) {
            call_answer(job->watchers[i].call, storage_loss(jobs->services->storage));
        } else {
            call_drop(job->watchers[i].call);
        }
    }
    job_request_clear(&job->request);
    job_status_clear(&job->status);
    free(job->watchers);
    free(job->tasks);
    free(job);
}

static struct job_run *append_job(struct jobs *jobs)
{
    struct job_run *job = xcalloc(1, sizeof *job);
    job->jobs = jobs;
    job->services = jobs->services;
    *ARRAY_PUSH(jobs->items, jobs->count) = job;
    return job;
}

struct job_run *jobs_add(struct jobs *jobs)
{
    size_t finished = 0;
    for (size_t i = jobs->count; i-- > 0;) {
        const struct job_run *old = jobs->items[i];
        if (old->status.state >= JOB_DONE && old->holders == 0 && ++finished >= FINISHED_KEPT) {
            remove_job(jobs, i);
        }
    }
    return append_job(jobs);
}

static bool restore_job(void *context, const struct job_record *record)
{
    struct jobs *jobs = context;
    struct job_run *job = append_job(jobs);
    struct error err;
    jobs->last_id = record->id;
    if (!job_request_parse(record->request, &job->request, &err) ||
        !job_status_parse(record->status, &job->status, &err)) {
        log_error(jobs->services->log, "job %lld cannot be read: %s", (long long)record->id,
                  err.message);
        remove_job(jobs, jobs->count - 1);
        return true;
    }
    job->ending = job->closed = record->finished;
    job->verdict = job->status.state;
    for (size_t count = 0; count < job->status.task_count;) {
        *ARRAY_PUSH(job->tasks, count) = NULL;
    }
    if (!job->ending) {
        uploads_hold(jobs->uploads, -job->status.id, &job->request);
    }
    return true;
}

void jobs_resume_after(struct jobs *jobs, int64_t id)
{
    for (size_t i = place_of(jobs, id + 1); i < jobs->count; i++) {
        struct job_run *job = jobs->items[i];
        if (!job->ending && !job->specs) {
            log_info(jobs->services->log, "resuming job %lld", (long long)job->status.id);
            job_stage(job, NULL);
            return;
        }
    }
}

bool jobs_restore(struct jobs *jobs, struct store *store, struct error *err)
{
    if (!store_each_job(store, restore_job, jobs, err)) {
        return false;
    }
    jobs_resume_after(jobs, 0);
    return true;
}

void jobs_tick(struct jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        struct job_run *job = jobs->items[i];
        if (job->scheduled && !job->ending) {
            job_gather(job);
            job->status.elapsed_s =
                (double)scheduler_job_elapsed_ms(jobs->services->scheduler, job->status.id) / 1000;
        }
        job_answer_watchers(job);
    }
}

void jobs_save_changed(struct jobs *jobs)
{
    for (size_t i = 0; !storage_trouble(jobs->services->storage) && i < jobs->count; i++) {
        job_save_if_due(jobs->items[i]);
    }
}

void jobs_suspend(struct jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        struct job_run *job = jobs->items[i];
        if (job->ending) { // A cancelled one may still be auditing.
            services_notify(jobs->services,
                            &(struct event){.kind = EVENT_JOB_END, .id = job->status.id});
            continue;
        }
        if (job->changed) {
            job_save(job, NULL);
        }
        job->closed = true;
        job_stop(job, NULL);
    }
}

void jobs_free(struct jobs *jobs)
{
    while (jobs->count > 0) {
        remove_job(jobs, jobs->count - 1);
    }
    free(jobs->items);
    free(jobs);
}
