#include "daemon/tasks/distrust.h"

#include "daemon/roster/roster.h"

struct marking {
    struct task_run *task;
    char *worker;
    bool failures_only;
};

static bool write_marks(struct store *store, void *context, struct error *err)
{
    const struct marking *marking = context;
    return store_worker_distrust(store, marking->task->store_id, marking->worker,
                                 marking->failures_only, err);
}

static void marking_free(void *context, const struct error *err)
{
    (void)err;
    struct marking *marking = context;
    task_run_release(marking->task);
    free(marking->worker);
    free(marking);
}

void act_distrust(struct task_run *task, const struct action *action)
{
    struct server *server = task->server;
    if (action->text && !strings_contain(&task->job->status.notes, action->text)) {
        log_warning(server->log, "job %lld: %s", (long long)task->job->status.id, action->text);
        job_note(task->job, "%s", action->text);
    }
    const struct member *member = roster_find(server, action->worker);
    if (member && !task->try_config) {
        const struct marking marking = {task, xstrdup(member->name),
                                        action->kind == ACTION_DOUBT_FAILURES};
        task_run_hold(task);
        storage_write(server->storage, (struct storage_work){write_marks, marking_free,
                                                             xmemdup(&marking, sizeof marking)});
    }
}
