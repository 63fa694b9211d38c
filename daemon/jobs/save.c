// Writes a job to the store, so that it outlasts a restart.
#include "daemon/jobs/job_run.h"
#include "schema/store/farm.h"

enum {
    MOST_TASKS_SAVED_AT_ONCE = 100
};

struct saving {
    struct job_run *job;
    struct call *call;
    enum job_state state;
    bool is_last; // Every task has ended, so clients may see the state.
    int64_t id;
    char *request;
    char *status;
};

static bool write_job(struct store *store, void *context, struct error *err)
{
    const struct saving *saving = context;
    const struct job_record record = {saving->id, saving->request, saving->status,
                                      .finished = saving->state >= JOB_DONE};
    return store_job_put(store, &record, err);
}

static void finish_saving(void *context, const struct error *err)
{
    struct saving *saving = context;
    struct job_run *job = saving->job;
    if (saving->call && err) {
        call_answer(saving->call, err);
    } else if (saving->call) {
        call_reply(saving->call, &(struct reply){.job_id = saving->id});
    }
    if (saving->is_last && !err && job->status.state < JOB_DONE) {
        log_info(job->services->log, "job %lld: %s", (long long)saving->id,
                 job_state_name(saving->state));
        job->status.state = saving->state;
        job->status.revision++;
        job_answer_watchers(job);
    }
    job_release(job);
    free(saving->request);
    free(saving->status);
    free(saving);
}

static void save_as(struct job_run *job, enum job_state state, struct call *call)
{
    struct services *services = job->services;
    struct saving *saving = xcalloc(1, sizeof *saving);
    *saving =
        (struct saving){job, call, state, job->closed && state >= JOB_DONE, .id = job->status.id};
    job->changed = false;
    job->saved_at = uv_now(&services->loop);
    job->holders++;
    if (services->options->private_db) {
        finish_saving(saving, NULL);
        return;
    }
    struct job_status status = job->status;
    status.state = state;
    saving->request = job_request_json(&job->request);
    saving->status = job_status_json(&status);
    storage_write(services->storage, (struct storage_work){write_job, finish_saving, saving});
    storage_flush(services->storage);
}

void job_save(struct job_run *job, struct call *call)
{
    bool decided = job->ending && job->services->phase != SERVER_CLOSING;
    save_as(job, decided ? job->verdict : JOB_WAITING, call);
}

void job_save_if_due(struct job_run *job)
{
    size_t tasks = job->status.task_count;
    uint64_t interval_ms = tasks > MOST_TASKS_SAVED_AT_ONCE ? tasks : 0;
    if (job->changed && !job->ending &&
        uv_now(&job->services->loop) >= job->saved_at + interval_ms) {
        job_save(job, NULL);
    }
}

void job_save_ending(struct job_run *job)
{
    job->closed = true;
    save_as(job, job->verdict, NULL);
}
