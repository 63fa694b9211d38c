// The life of one task in the server.
#include "daemon/tasks/task_run.h"

#include "base/file.h"
#include "schema/store/lock_wait.h"

struct task_run *task_run_new(struct job_run *job, size_t index, const struct spec_shape *shape,
                              const struct device *device)
{
    struct server *server = job->server;
    const struct task_status *status = &job->status.tasks[index];
    struct task_run *task = xcalloc(1, sizeof *task);
    *task = (struct task_run){
        .server = server,
        .job = job,
        .index = index,
        .id = ++server->last_task,
        .holders = 1, // Until it has ended.
        .source = &job->specs[status->spec],
        .shape = shape,
        .device = device_copy(device),
        .kind = device_kind(device),
        .fresh = job->request.fresh && status->id == 0, // Not again after a restart.
        .error_kind = ERROR_FAILED,
    };
    task->folder = xformat("%s/task-%llu", job->folder, (unsigned long long)task->id);
    uv_mutex_init(&task->builder_lock);
    uv_mutex_init(&task->helpers_lock);
    map_put(&server->tasks, &task->id, sizeof task->id, NULL)->pointer = task;
    job_hold(job);
    job->tasks[index] = task;
    job->live_tasks++;
    return task;
}

void task_run_hold(struct task_run *task)
{
    task->holders++;
}

void task_run_release(struct task_run *task)
{
    if (--task->holders > 0) {
        return;
    }
    for (size_t i = 0; i < task->served_count; i++) {
        served_files_release(&task->server->served_files, &task->served[i]);
    }
    map_remove(&task->server->tasks, &task->id, sizeof task->id);
    map_clear(&task->artifacts, NULL);
    workload_clear(&task->workload);
    builder_free(task->builder);
    uv_mutex_destroy(&task->builder_lock);
    uv_mutex_destroy(&task->helpers_lock);
    folder_remove(task->folder);
    observations_clear(&task->observations);
    search_free(task->search);
    problem_free(task->problem);
    device_clear(&task->device);
    free(task->served);
    free(task->folder);
    free(task->try_config);
    free(task->audit_terms);
    free(task->default_config);
    free(task->compiler);
    free(task->kind);
    job_release(task->job);
    free(task);
}

struct task_status *task_run_status(const struct task_run *task)
{
    return &task->job->status.tasks[task->index];
}

struct task_ending {
    struct task_run *task;
    char *reason;
    char *error;
};

static bool release_claim(struct store *store, void *context, struct error *err)
{
    (void)err;
    const struct task_run *task = ((struct task_ending *)context)->task;
    if (task->claimed) {
        store_task_release(store, task->store_id);
    }
    return true;
}

// A task that restarts joins the waiters for its claim before that passes on.
static void make_way(struct task_run *task, bool restarts)
{
    task_set_active(task, false);
    if (restarts) {
        struct task_run *again = task_run_new(task->job, task->index, task->shape, &task->device);
        again->is_restart = true;
        task_queue_add(again);
        task_queue_advance(task->server, task->kind);
    }
    task_claim_release(task);
    task_queue_advance(task->server, task->kind);
}

static void finish(void *context, const struct error *err)
{
    (void)err;
    struct task_ending *task_ending = context;
    struct task_run *task = task_ending->task;
    struct job_run *job = task->job;
    struct task_status *status = task_run_status(task);
    if (task->server->phase != SERVER_CLOSING) {
        xstrset(&status->stop_reason, task_ending->reason);
        xstrset(&status->error, task_ending->error);
    }
    if (task_ending->error && task->error_kind > job->status.error_kind) {
        job->status.error_kind = task->error_kind;
    }
    job->tasks[task->index] = NULL;
    job->live_tasks--;
    job->status.revision++;
    job->changed = true;
    make_way(task, !task_ending->reason && !job->ending);
    job_review(job);
    task_run_release(task);
    free(task_ending->reason);
    free(task_ending->error);
    free(task_ending);
}

void task_run_end(struct task_run *task, const char *reason, const char *error)
{
    struct task_ending *task_ending = xcalloc(1, sizeof *task_ending);
    *task_ending = (struct task_ending){task, xstrdup(reason), xstrdup(error)};
    task->phase = TASK_ENDING;
    siblings_leave(task);
    storage_call(task->server->storage, (struct storage_work){release_claim, finish, task_ending});
}

void task_run_give_up_waiting(struct task_run *task)
{
    if (task->phase == TASK_QUEUED) {
        task_queue_remove(task);
    } else if (task->phase == TASK_WAITING) {
        task_claim_withdraw(task);
    } else {
        return;
    }
    task_run_end(task, "cancelled", NULL);
}

char *task_run_waits_for(const struct task_run *task, const char *kind)
{
    if (task && task->phase == TASK_QUEUED) {
        return xstrdup("its turn, after older or more urgent work");
    }
    if (lock_wait_is_long()) {
        return xstrdup(LOCK_WAIT_REASON);
    }
    enum task_wait wait =
        task ? scheduler_task_wait(task->server->scheduler, task->id) : TASK_WAITS_FOR_WORKER;
    if (wait == TASK_WAITS_FOR_WORKER) {
        return xformat("a worker with %s", kind);
    }
    if (wait == TASK_WAITS_FOR_DEVICE) {
        return xstrdup("the device, which another run or a compiler is using");
    }
    if (wait == TASK_WAITS_FOR_BUILD && compile_pool_is_held_up(task->server->compilers)) {
        return xstrdup("a core to compile on: another run holds them for timing");
    }
    return task->has_waited && task->phase <= TASK_WAITING
               ? xstrdup("another run of the same task to finish")
               : NULL;
}
