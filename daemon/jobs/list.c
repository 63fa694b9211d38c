// All of the server's jobs, and how they get through a restart.
#include "daemon/tasks/task_run.h"
#include "schema/store/farm.h"

enum {
    FINISHED_KEPT = 1000
};

// The place of the first job whose id is at least this.
static size_t place_of(const struct server *server, int64_t id)
{
    size_t low = 0;
    for (size_t high = server->job_count; low < high;) {
        size_t middle = (low + high) / 2;
        bool is_before = server->jobs[middle]->status.id < id;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

struct job_run *jobs_find(const struct server *server, int64_t id)
{
    size_t at = place_of(server, id);
    return at < server->job_count && server->jobs[at]->status.id == id ? server->jobs[at] : NULL;
}

static void remove_job(struct server *server, size_t index)
{
    struct job_run *job = server->jobs[index];
    ARRAY_REMOVE(server->jobs, server->job_count, index);
    for (size_t i = 0; i < job->watcher_count; i++) {
        if (storage_loss(server->storage)) {
            call_answer(job->watchers[i].call, storage_loss(server->storage));
        } else {
            call_drop(job->watchers[i].call);
        }
    }
    job_request_clear(&job->request);
    job_status_clear(&job->status);
    map_clear(&job->task_groups, free);
    free(job->watchers);
    free(job->tasks);
    free(job);
}

static struct job_run *append_job(struct server *server)
{
    struct job_run *job = xcalloc(1, sizeof *job);
    job->server = server;
    *ARRAY_PUSH(server->jobs, server->job_count) = job;
    return job;
}

struct job_run *jobs_add(struct server *server)
{
    size_t finished = 0;
    for (size_t i = server->job_count; i-- > 0;) {
        const struct job_run *old = server->jobs[i];
        if (old->status.state >= JOB_DONE && old->holders == 0 && ++finished >= FINISHED_KEPT) {
            remove_job(server, i);
        }
    }
    return append_job(server);
}

static bool restore_job(void *context, const struct job_record *record)
{
    struct server *server = context;
    struct job_run *job = append_job(server);
    struct error err;
    server->last_job = record->id;
    if (!job_request_parse(record->request, &job->request, &err) ||
        !job_status_parse(record->status, &job->status, &err)) {
        log_error(server->log, "job %lld cannot be read: %s", (long long)record->id, err.message);
        remove_job(server, server->job_count - 1);
        return true;
    }
    job->ending = job->closed = record->finished;
    job->verdict = job->status.state;
    for (size_t count = 0; count < job->status.task_count;) {
        *ARRAY_PUSH(job->tasks, count) = NULL;
    }
    return true;
}

void jobs_resume_after(struct server *server, int64_t id)
{
    for (size_t i = place_of(server, id + 1); i < server->job_count; i++) {
        struct job_run *job = server->jobs[i];
        if (!job->ending && !job->specs) {
            log_info(server->log, "resuming job %lld", (long long)job->status.id);
            job_stage(job, NULL);
            return;
        }
    }
}

bool jobs_restore(struct server *server, struct store *store, struct error *err)
{
    if (!store_each_job(store, restore_job, server, err)) {
        return false;
    }
    jobs_resume_after(server, 0);
    return true;
}

void jobs_tick(struct server *server)
{
    for (size_t i = 0; i < server->job_count; i++) {
        struct job_run *job = server->jobs[i];
        if (job->scheduled && !job->ending) {
            job_gather(job);
            job->status.elapsed_s =
                (double)scheduler_job_elapsed_ms(server->scheduler, job->status.id) / 1000;
        }
        job_answer_watchers(job);
    }
}

void jobs_save_changed(struct server *server)
{
    for (size_t i = 0; !storage_trouble(server->storage) && i < server->job_count; i++) {
        job_save_if_due(server->jobs[i]);
    }
}

void jobs_suspend(struct server *server)
{
    for (size_t i = 0; i < server->job_count; i++) {
        struct job_run *job = server->jobs[i];
        if (job->ending) { // A cancelled one may still be auditing.
            server_notify(server, &(struct event){.kind = EVENT_JOB_END, .id = job->status.id});
            continue;
        }
        if (job->changed) {
            job_save(job, NULL);
        }
        job->closed = true;
        job_stop(job, NULL);
    }
}

void jobs_clear(struct server *server)
{
    while (server->job_count > 0) {
        remove_job(server, server->job_count - 1);
    }
    free(server->jobs);
}
