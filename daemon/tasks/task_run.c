// The life of a task.
#include "daemon/tasks/task_run.h"

#include "base/file.h"
#include "schema/store/lock_wait.h"

struct tasks *tasks_new(struct services *services, struct roster *roster,
                        const struct uploads *uploads)
{
    struct tasks *tasks = xcalloc(1, sizeof *tasks);
    *tasks = (struct tasks){services, roster, .uploads = uploads};
    TAILQ_INIT(&tasks->claim_retries);
    return tasks;
}

void tasks_free(struct tasks *tasks)
{
    map_clear(&tasks->by_id, NULL);
    map_clear(&tasks->claims, NULL);
    map_clear(&tasks->queues, free);
    history_index_clear(&tasks->history);
    free(tasks);
}

void tasks_carry_out(void *tasks, const struct action *action)
{
    struct task_run *task = find_by_id(&((struct tasks *)tasks)->by_id, action->task);
    if (action->kind == ACTION_ASK) {
        act_ask(task, action);
    } else if (action->kind == ACTION_TELL) {
        act_tell(task, &action->tell);
    } else if (action->kind == ACTION_DISCARD) {
        act_discard(task, action->candidate.config);
    } else if (action->kind == ACTION_BUILD) {
        act_build(task, &action->build);
    } else if (action->kind == ACTION_RELEASE) {
        act_release(task, action->candidate.id);
    } else if (action->kind == ACTION_REFERENCE_CANDIDATE) {
        act_reference_candidate(task, action->candidate);
    } else if (action->kind == ACTION_ORDER) {
        act_order(task, &action->order);
    } else if (action->kind == ACTION_RECORD) {
        act_record(task, &action->record);
    } else if (action->kind == ACTION_AUDITED) {
        act_audited(task, &action->audited);
    } else if (action->kind == ACTION_SETTLE) {
        act_settle(task, action->settle);
    } else if (action->kind == ACTION_NOTE) {
        act_note(task, action->note);
    } else if (action->kind == ACTION_DISTRUST) {
        act_distrust(task, &action->distrust);
    } else if (action->kind == ACTION_TASK_END) {
        act_end(task, action->end);
    }
}

static struct task_run *task_new(struct tasks *tasks, const struct task_settings *settings,
                                 size_t index, const struct loaded_spec *source,
                                 const struct spec_shape *shape, const struct device *device)
{
    struct task_run *task = xcalloc(1, sizeof *task);
    *task = (struct task_run){
        .tasks = tasks,
        .services = tasks->services,
        .settings = settings,
        .index = index,
        .id = ++tasks->last_id,
        .holders = 1, // Until it has ended.
        .source = source,
        .shape = shape,
        .device = device_copy(device),
        .kind = device_kind(device),
        .error_kind = ERROR_FAILED,
    };
    task->fresh = settings->fresh && task_run_status(task)->id == 0; // Not again after a restart.
    task->folder = xformat("%s/task-%llu", settings->folder, (unsigned long long)task->id);
    uv_mutex_init(&task->builder_lock);
    uv_mutex_init(&task->helpers_lock);
    map_put(&tasks->by_id, &task->id, sizeof task->id, NULL)->pointer = task;
    task_queue_add(task);
    return task;
}

struct task_run *tasks_add(struct tasks *tasks, const struct task_settings *settings, size_t index,
                           const struct loaded_spec *source, const struct spec_shape *shape,
                           const struct device *device)
{
    struct task_run *task = task_new(tasks, settings, index, source, shape, device);
    stage_begin(task);
    return task;
}

static void task_run_free(struct task_run *task)
{
    for (size_t i = 0; i < task->served_count; i++) {
        served_files_release(&task->services->served_files, &task->served[i]);
    }
    task_start_clear(&task->start);
    map_clear(&task->artifacts, NULL);
    workload_clear(&task->workload);
    builder_free(task->builder);
    uv_mutex_destroy(&task->builder_lock);
    uv_mutex_destroy(&task->helpers_lock);
    folder_remove(task->folder);
    observations_clear(&task->observations);
    search_free(task->search);
    problem_free(task->problem);
    problem_free(task->reduced_problem);
    free(task->reduced_ending);
    free(task->first_start);
    device_clear(&task->device);
    free(task->served);
    free(task->folder);
    free(task->try_config);
    free(task->audit_terms);
    free(task->default_config);
    free(task->compiler);
    free(task->kind);
    free(task->history);
    free(task->stop_reason);
    free(task->error);
    free(task);
}

void task_run_release(struct task_run *task)
{
    if (--task->holders > 0) {
        return;
    }
    const struct task_settings *settings = task->settings;
    map_remove(&task->tasks->by_id, &task->id, sizeof task->id);
    task_queue_forget(task);
    for (struct task_run *next; task; task = next) {
        next = task->next_shape;
        task_run_free(task);
    }
    settings->observer->freed(settings->context);
}

bool task_call_confined(const struct task_run *task, bool (*work)(void *context, struct error *err),
                        void *context, struct error *err)
{
    return sandbox_call(task->services->options->policy, task->settings->folder, work, context,
                        err);
}

static bool release_claim(struct store *store, void *context, struct error *err)
{
    (void)err;
    const struct task_run *task = context;
    if (task->claimed) {
        store_task_release(store, task->store_id);
    }
    return true;
}

// A task that restarts joins the waiters for its claim before that passes on.
static void finish(void *context, const struct error *err)
{
    (void)err;
    struct task_run *task = context;
    struct task_run *again = NULL;
    bool goes_on = stage_has_next(task);
    if (task->services->phase != SERVER_CLOSING && !goes_on) {
        xstrset(&task_run_status(task)->stop_reason, task->stop_reason);
        xstrset(&task_run_status(task)->error, task->error);
    }
    task_set_active(task, false);
    if (goes_on || (!task->stop_reason && !task->is_cancelled)) {
        again = task_new(task->tasks, task->settings, task->index, task->source, task->shape,
                         &task->device);
        stage_carry_over(task, again);
        task_queue_move_to_front(again);
        tasks_advance(task->tasks, task->kind);
    }
    task_claim_release(task);
    tasks_advance(task->tasks, task->kind);
    task->settings->observer->ended(task->settings->context, task->index,
                                    task->error && !goes_on ? task->error_kind : ERROR_NONE, again);
    task_run_release(task);
}

void task_run_end(struct task_run *task, const char *reason, const char *error)
{
    task->stop_reason = xstrdup(reason);
    task->error = xstrdup(error);
    task->phase = TASK_ENDING;
    siblings_leave(task);
    storage_call(task->services->storage, (struct storage_work){release_claim, finish, task});
}

void task_run_cancel(struct task_run *task)
{
    task->is_cancelled = true;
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
        task ? scheduler_task_wait(task->services->scheduler, task->id) : TASK_WAITS_FOR_WORKER;
    if (wait == TASK_WAITS_FOR_WORKER) {
        return xformat("a worker with %s", kind);
    }
    if (wait == TASK_WAITS_FOR_DEVICE) {
        return xstrdup("the device, which another run or a compiler is using");
    }
    if (wait == TASK_WAITS_FOR_BUILD && compile_pool_is_held_up(task->services->compilers)) {
        return xstrdup("a core to compile on: another run holds them for timing");
    }
    return task->has_waited && task->phase <= TASK_WAITING
               ? xstrdup("another run of the same task to finish")
               : NULL;
}
