// Lets one run at a time work on a task. Our own jobs take turns, the most urgent first, and cost
// nothing until then. The one whose turn it is takes the store's claim, against other processes.
#include "daemon/tasks/task_run.h"

struct task_claim {
    struct digest key;
    struct task_run *holder;
    struct task_list waiters;
};

static struct digest claim_key(const struct task_run *task)
{
    const struct task_status *status = task_run_status(task);
    struct hasher *hasher = hasher_new();
    hasher_add(hasher, &task->source->manifest.version, sizeof task->source->manifest.version);
    hasher_add_text(hasher, status->kernel);
    char *shape = shape_json(task_shape(task));
    hasher_add_text(hasher, shape);
    free(shape);
    hasher_add_text(hasher, status->device);
    return hasher_finish(hasher);
}

static void add_waiter(struct task_claim *claim, struct task_run *task)
{
    struct task_run *ahead = TAILQ_LAST(&claim->waiters, task_list);
    while (ahead && settings_go_before(task->settings, ahead->settings)) {
        ahead = TAILQ_PREV(ahead, task_list, place);
    }
    if (ahead) {
        TAILQ_INSERT_AFTER(&claim->waiters, ahead, task, place);
    } else {
        TAILQ_INSERT_HEAD(&claim->waiters, task, place);
    }
}

void task_claim_preempt(const struct task_run *task)
{
    const struct task_claim *claim = task->claim;
    const struct task_run *waiter = TAILQ_FIRST(&claim->waiters);
    const struct task_run *holder = claim->holder;
    if (waiter && holder->phase == TASK_SCHEDULED &&
        waiter->settings->priority > holder->settings->priority) {
        services_notify(task->services,
                        &(struct event){.kind = EVENT_TASK_PREEMPT, .id = holder->id});
    }
}

bool task_claim_request(struct task_run *task)
{
    const struct digest key = claim_key(task);
    union map_value *value = map_put(&task->tasks->claims, &key, sizeof key, NULL);
    if (!value->pointer) {
        task->claim = value->pointer = xcalloc(1, sizeof *task->claim);
        *task->claim = (struct task_claim){.key = key, .holder = task};
        TAILQ_INIT(&task->claim->waiters);
        return true;
    }
    task->claim = value->pointer;
    task->phase = TASK_WAITING;
    task->has_waited = true;
    add_waiter(task->claim, task);
    task_claim_preempt(task);
    return false;
}

void task_claim_retry_later(struct task_run *task)
{
    task->phase = TASK_WAITING;
    task->has_waited = true;
    TAILQ_INSERT_TAIL(&task->tasks->claim_retries, task, place);
}

void tasks_retry_claims(struct tasks *tasks)
{
    for (struct task_run *task; (task = TAILQ_FIRST(&tasks->claim_retries));) {
        TAILQ_REMOVE(&tasks->claim_retries, task, place);
        task_load(task);
    }
}

void task_claim_withdraw(struct task_run *task)
{
    struct task_claim *claim = task->claim;
    struct task_list *list = claim->holder == task ? &task->tasks->claim_retries : &claim->waiters;
    TAILQ_REMOVE(list, task, place);
    task->claim = claim->holder == task ? claim : NULL;
}

void task_claim_release(const struct task_run *task)
{
    struct task_claim *claim = task->claim;
    if (!claim) {
        return;
    }
    claim->holder = TAILQ_FIRST(&claim->waiters);
    if (claim->holder) {
        TAILQ_REMOVE(&claim->waiters, claim->holder, place);
        task_set_active(claim->holder, true);
        task_prepare(claim->holder);
    } else {
        map_remove(&task->tasks->claims, &claim->key, sizeof claim->key);
        free(claim);
    }
}
