// Takes a job in: lays out its files, and checks it before it is acknowledged.
#include "base/file.h"
#include "daemon/tasks/task_run.h"
#include "daemon/services/upload_cache.h"
#include "daemon/services/uploads.h"
#include "results/formats/spec_file.h"
#include "search/search.h"

enum {
    MOST_UNFINISHED = 10000
};

struct staging {
    uv_work_t work;
    struct job_run *job;
    struct call *call;
    bool ok;
    struct error err;
};

static bool load_spec(const struct job_run *job, size_t index, struct error *err)
{
    struct job_spec *loaded = &job->specs[index];
    char *path = xformat("%s/files/%s", job->folder, job->request.specs.items[index]);
    loaded->spec = spec_load(path, err);
    free(path);
    bool ok = loaded->spec && spec_manifest(loaded->spec, &loaded->manifest, err) &&
              spec_choose_shapes(loaded->spec, &job->request.shapes, &loaded->shapes,
                                 &loaded->shape_count, err) &&
              toolchain_check(loaded->spec, err);
    loaded->cache = loaded->shape_count > 1 ? build_cache_new() : NULL;
    siblings_plan(loaded);
    return ok;
}

bool job_call_confined(const struct job_run *job, bool (*work)(void *context, struct error *err),
                       void *context, struct error *err)
{
    return sandbox_call(job->server->options->policy, job->folder, work, context, err);
}

static bool load_specs(void *context, struct error *err)
{
    const struct job_run *job = context;
    bool ok = true;
    for (size_t i = 0; ok && i < job->request.specs.count; i++) {
        ok = load_spec(job, i, err);
    }
    return ok;
}

static void stage(uv_work_t *work)
{
    struct staging *staging = work->data;
    struct job_run *job = staging->job;
    char *folder = path_join(job->folder, "files");
    staging->ok = (job->strategy = strategy_find(job->request.strategy, &staging->err)) &&
                  uploads_lay_out(job->server, &job->request, folder, &staging->err) &&
                  job_call_confined(job, load_specs, job, &staging->err);
    free(folder);
}

static void finish_staging(uv_work_t *work, int status)
{
    (void)status;
    struct staging *staging = work->data;
    struct job_run *job = staging->job;
    if (staging->ok) {
        job_save(job, staging->call);
        job_start(job);
    } else {
        if (staging->call) {
            call_answer(staging->call, &staging->err);
        }
        job_stop(job, &staging->err);
    }
    if (!staging->call) {
        jobs_resume_after(job->server, job->status.id);
    }
    job_release(job);
    free(staging);
}

void job_stage(struct job_run *job, struct call *call)
{
    struct staging *staging = xcalloc(1, sizeof *staging);
    staging->work.data = staging;
    staging->job = job;
    staging->call = call;
    job->folder = xformat("%s/%lld", job->server->work_folder, (long long)job->status.id);
    job->specs = xcalloc(job->request.specs.count, sizeof *job->specs);
    job_hold(job);
    uv_queue_work(&job->server->loop, &staging->work, stage, finish_staging);
}

// True if it answered: this job is known, lacks files, or cannot be taken.
static bool answer_at_once(const struct server *server, struct call *call)
{
    const struct job_request *request = &call_request(call)->job;
    struct reply reply = {0};
    size_t unfinished = 0;
    for (size_t i = 0; i < server->job_count; i++) {
        const struct job_run *job = server->jobs[i];
        unfinished += !job->ending;
        reply.job_id =
            request->nonce && job->request.nonce == request->nonce ? job->status.id : reply.job_id;
    }
    for (size_t i = 0; !reply.job_id && i < request->file_count; i++) {
        if (!uploads_have(server, &request->files[i].digest)) {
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

void serve_submit(struct server *server, const struct grant *grant, struct call *call)
{
    struct error err;
    upload_cache_forget(server, call_connection(call));
    upload_cache_expect(server, call);
    if (answer_at_once(server, call)) {
        return;
    }
    bool has_room = uploads_make_room_to_lay_out(server, &call_request(call)->job, &err);
    upload_cache_forget(server, call_connection(call));
    if (!has_room) {
        call_answer(call, &err);
        return;
    }
    struct job_run *job = jobs_add(server);
    job->request = call_request(call)->job;
    call_request(call)->job = (struct job_request){0};
    job->status = (struct job_status){
        .id = ++server->last_job,
        .revision = 1,
        .owner = xstrdup(grant->name),
        .priority = job->request.priority,
        .trials = job->request.trials,
        .total_trials = job->request.total_trials,
        .time_s = job->request.time_s,
    };
    log_info(server->log, "job %lld from %s: %s", (long long)job->status.id, grant->name,
             path_name(job->request.specs.items[0]));
    job_stage(job, call);
}
