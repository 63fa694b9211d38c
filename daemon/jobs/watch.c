// What clients see of jobs, and may do to them.
#include "daemon/jobs/job_run.h"

enum {
    SHORTEST_WATCH_MS = 250,
    LONGEST_WATCH_MS = 1000,
    WATCHED_TASKS_PER_MS = 3,
    MOST_LISTED_TASKS = 8000, // So that the list fits in one message.
};

// Null unless every unfinished task waits.
static char *tasks_wait_for(const struct job_run *job)
{
    char *reason = NULL;
    for (size_t i = 0; i < job->status.task_count; i++) {
        if (task_status_ended(&job->status.tasks[i])) {
            continue;
        }
        char *own = task_run_waits_for(job->tasks[i], job->status.tasks[i].device);
        if (!own) {
            free(reason);
            return NULL;
        }
        free(reason ? own : NULL);
        reason = reason ? reason : own;
    }
    return reason ? reason : job_lacks(job);
}

static struct job_status job_view(const struct job_run *job)
{
    struct job_status view = job->status;
    view.waiting_for = NULL;
    if (job->ending && job->verdict == JOB_CANCELLED && !job->services->options->private_db &&
        storage_trouble(job->services->storage)) {
        view.state = JOB_CANCELLED;
    }
    if (view.state < JOB_DONE) {
        const char *trouble = job->services->trouble;
        view.waiting_for = trouble                        ? xstrdup(trouble)
                           : job->started && !job->ending ? tasks_wait_for(job)
                                                          : NULL;
        view.state = view.waiting_for || !job->started ? JOB_WAITING : JOB_RUNNING;
    }
    return view;
}

struct job_status jobs_view(const struct jobs *jobs, size_t index)
{
    return job_view(jobs->items[index]);
}

// Progress waits a little, and longer for a large answer, so that a busy job costs its watchers
// little. A better best waits only in proportion to the size of the answer.
static uint64_t patience_ms(const struct job_run *job, uint64_t revision)
{
    if (revision == 0 || job->status.state >= JOB_DONE) {
        return 0;
    }
    if (revision < job->gain_revision && job->status.task_count <= SHORTEST_WATCH_MS) {
        return job->status.task_count - 1;
    }
    double usual_ms = revision != job->status.revision ? SHORTEST_WATCH_MS : LONGEST_WATCH_MS;
    double for_size_ms = (double)job->status.task_count / WATCHED_TASKS_PER_MS;
    return (uint64_t)fmin(fmax(usual_ms, for_size_ms), PROTOCOL_POLL_MS);
}

void job_answer_watchers(struct job_run *job)
{
    uint64_t now = uv_now(&job->services->loop);
    for (size_t i = job->watcher_count; i-- > 0;) {
        struct call *call = job->watchers[i].call;
        const struct request *request = call_request(call);
        if (now < job->watchers[i].since + patience_ms(job, request->revision)) {
            continue;
        }
        ARRAY_REMOVE(job->watchers, job->watcher_count, i);
        if (!access_check(job->jobs->access, request->secret)) {
            call_deny(call);
            continue;
        }
        struct job_status view = job_view(job);
        call_reply(call, &(struct reply){.jobs = &view, .job_count = 1});
        free(view.waiting_for);
    }
}

// Answers the call if there is none.
static struct job_run *job_named_in(const struct jobs *jobs, struct call *call)
{
    int64_t id = call_request(call)->job_id;
    struct job_run *job = jobs_find(jobs, id);
    if (!job) {
        struct error err;
        error_set(&err, ERROR_INPUT, "there is no job %lld; `tune jobs` lists them", (long long)id);
        call_answer(call, &err);
    }
    return job;
}

void jobs_serve_watch(struct jobs *jobs, struct call *call)
{
    struct job_run *job = job_named_in(jobs, call);
    if (!job) {
        return;
    }
    *ARRAY_PUSH(job->watchers, job->watcher_count) =
        (struct watcher){call, uv_now(&jobs->services->loop)};
    job_answer_watchers(job);
}

static void answer_cancel(void *call, const struct error *err)
{
    call_answer(call, err);
}

// The answer follows the commit, or its failure: a job can be stopped on a full disk.
void jobs_serve_cancel(struct jobs *jobs, const struct grant *grant, struct call *call)
{
    struct job_run *job = job_named_in(jobs, call);
    if (!job) {
        return;
    }
    if (grant->role != ROLE_ADMIN && strcmp(grant->name, job->status.owner) != 0) {
        struct error err;
        error_set(&err, ERROR_FAILED, "job %lld is %s's, and only they or an admin may cancel it",
                  (long long)job->status.id, job->status.owner);
        call_answer(call, &err);
        return;
    }
    job_stop(job, NULL);
    job_save(job, NULL);
    if (jobs->services->options->private_db) {
        answer_cancel(call, NULL);
    } else {
        storage_read(jobs->services->storage, (struct storage_work){NULL, answer_cancel, call});
    }
}

// Jobs that are running come first, and then the newest.
static void drop_excess_tasks(struct job_status *views, size_t count)
{
    size_t tasks = 0;
    for (int running = 1; running >= 0; running--) {
        for (size_t i = count; i-- > 0;) {
            if ((views[i].state == JOB_RUNNING) == running) {
                bool fits = tasks == 0 || tasks + views[i].task_count <= MOST_LISTED_TASKS;
                views[i].task_count = fits ? views[i].task_count : 0;
                tasks += views[i].task_count;
            }
        }
    }
}

void jobs_serve_list(const struct jobs *jobs, struct call *call)
{
    size_t count = jobs->count;
    struct reply reply = {.jobs = xcalloc(count, sizeof *reply.jobs), .job_count = count};
    for (size_t i = 0; i < count; i++) {
        struct job_status *view = &reply.jobs[i];
        *view = job_view(jobs->items[i]);
        view->notes = (struct strings){0};
        view->build_commands = view->build_output = NULL;
    }
    drop_excess_tasks(reply.jobs, count);
    call_reply(call, &reply);
    for (size_t i = 0; i < count; i++) {
        free(reply.jobs[i].waiting_for);
    }
    free(reply.jobs);
}
