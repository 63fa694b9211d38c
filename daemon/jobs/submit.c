// Takes a job in: lays out its files, and checks it before it is acknowledged.
#include "base/file.h"
#include "daemon/jobs/job_run.h"
#include "search/search.h"

enum {
    MOST_UNFINISHED = 10000
};

struct staging {
    struct job_run *job;
    struct call *call;
};

static bool load_specs(void *context, struct error *err)
{
    const struct job_run *job = context;
    bool ok = true;
    for (size_t i = 0; ok && i < job->request.specs.count; i++) {
        char *path = xformat("%s/files/%s", job->settings.folder, job->request.specs.items[i]);
        ok = loaded_spec_read(&job->specs[i].loaded, path, &job->request.shapes, err);
        if (ok && job->specs[i].loaded.spec->shares_winner && job->request.shapes.count > 0 &&
            !job->request.is_try) {
            ok = error_input(err,
                             "%s has one winner for all of its shapes: leave out --shape, and list "
                             "them in the spec",
                             job->specs[i].loaded.spec->name);
        }
        free(path);
    }
    return ok;
}

static bool stage(void *staging, struct error *err)
{
    struct job_run *job = ((struct staging *)staging)->job;
    char *folder = path_join(job->settings.folder, "files");
    bool ok =
        (job->settings.strategy = strategy_find(job->request.strategy, err)) &&
        uploads_lay_out(job->jobs->uploads, &job->request, folder, err) &&
        sandbox_call(job->services->options->policy, job->settings.folder, load_specs, job, err);
    free(folder);
    return ok;
}

static void finish_staging(void *context, const struct error *err)
{
    struct staging *staging = context;
    struct job_run *job = staging->job;
    if (!err) {
        job_save(job, staging->call);
        job_start(job);
    } else {
        if (staging->call) {
            call_answer(staging->call, err);
        }
        job_stop(job, err);
    }
    if (!staging->call) {
        jobs_resume_after(job->jobs, job->status.id);
    }
    job_release(job);
    free(staging);
}

void job_stage(struct job_run *job, struct call *call)
{
    const struct job_request *request = &job->request;
    job->settings = (struct task_settings){
        .job = job->status.id,
        .priority = request->priority,
        .trials = request->trials,
        .shares_budget = request->total_trials || request->time_s > 0,
        .seed = request->seed,
        .fresh = request->fresh,
        .no_cutoff = request->no_cutoff,
        .no_history = request->no_history,
        .try_words = request->is_try ? &request->try_words : NULL,
        .skips_audit = request->is_try && request->skip_audit,
        .discounts_load = request->is_try && request->discounts_load,
        .folder = xformat("%s/%lld", job->services->work_folder, (long long)job->status.id),
        .observer = &job_observer,
        .context = job,
    };
    job->specs = xcalloc(request->specs.count, sizeof *job->specs);
    job->holders++;
    const struct staging staging = {job, call};
    services_run(job->services, stage, finish_staging, xmemdup(&staging, sizeof staging));
}

// True if it answered: this job is known, lacks files, or cannot be taken.
static bool answer_at_once(const struct jobs *jobs, struct call *call)
{
    const struct job_request *request = &call_request(call)->job;
    struct reply reply = {0};
    size_t unfinished = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        const struct job_run *job = jobs->items[i];
        unfinished += !job->ending;
        reply.job_id =
            request->nonce && job->request.nonce == request->nonce ? job->status.id : reply.job_id;
    }
    for (size_t i = 0; !reply.job_id && i < request->file_count; i++) {
        if (!uploads_have(jobs->uploads, &request->files[i].digest)) {
            *ARRAY_PUSH(reply.missing, reply.missing_count) = request->files[i].digest;
        }
    }
    if (request->specs.count == 0 || unfinished >= MOST_UNFINISHED) {
        reply.error = request->specs.count
                          ? xformat("the server has %d unfinished jobs, its limit", MOST_UNFINISHED)
                          : xstrdup("a job needs a spec");
        reply.error_kind = ERROR_FAILED;
    }
    bool answered = reply.job_id || reply.missing_count || reply.error;
    if (answered) {
        call_reply(call, &reply);
    }
    reply_clear(&reply);
    return answered;
}

void jobs_serve_submit(struct jobs *jobs, const char *owner, struct call *call)
{
    struct error err;
    uploads_hold(jobs->uploads, call_connection(call), &call_request(call)->job);
    if (answer_at_once(jobs, call)) {
        return;
    }
    bool has_room = uploads_make_room_to_lay_out(jobs->uploads, &call_request(call)->job, &err);
    uploads_release(jobs->uploads, call_connection(call));
    if (!has_room) {
        call_answer(call, &err);
        return;
    }
    struct job_run *job = jobs_add(jobs);
    job->request = call_request(call)->job;
    call_request(call)->job = (struct job_request){0};
    job->status = (struct job_status){
        .id = ++jobs->last_id,
        .revision = 1,
        .owner = xstrdup(owner),
        .priority = job->request.priority,
        .trials = job->request.trials,
        .total_trials = job->request.total_trials,
        .time_s = job->request.time_s,
    };
    log_info(jobs->services->log, "job %lld from %s: %s", (long long)job->status.id, owner,
             path_name(job->request.specs.items[0]));
    uploads_hold(jobs->uploads, -job->status.id, &job->request);
    job_stage(job, call);
}
