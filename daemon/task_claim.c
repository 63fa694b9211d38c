// Lets one run at a time work on a stored task. Our own jobs take turns, the most urgent first, and
// the one whose turn it is takes the store's claim, which keeps other processes off.
#include "daemon/task_run.h"

struct task_claim {
    struct task_run *holder;
    struct task_list waiters;
};

static struct task_claim *claim_of(const struct task_run *task)
{
    const union map_value *value =
        map_find(&task->server->task_claims, &task->store_id, sizeof task->store_id);
    return value ? value->pointer : NULL;
}

static void add_waiter(struct task_claim *claim, struct task_run *task)
{
    struct task_run *ahead = TAILQ_LAST(&claim->waiters, task_list);
    while (ahead && job_goes_before(task->job, ahead->job)) {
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
    const struct task_claim *claim = claim_of(task);
    const struct task_run *waiter = TAILQ_FIRST(&claim->waiters);
    const struct task_run *holder = claim->holder;
    if (waiter && holder->phase == TASK_SCHEDULED &&
        waiter->job->request.priority > holder->job->request.priority) {
        server_notify(task->server, &(struct event){.kind = EVENT_TASK_PREEMPT, .id = holder->id});
    }
}

void task_claim_request(struct task_run *task)
{
    struct server *server = task->server;
    struct task_claim *claim = claim_of(task);
    if (!claim) {
        claim = xcalloc(1, sizeof *claim);
        claim->holder = task;
        TAILQ_INIT(&claim->waiters);
        map_put(&server->task_claims, &task->store_id, sizeof task->store_id, NULL)->pointer =
            claim;
        task_load(task);
        return;
    }
    task->phase = TASK_WAITING;
    task->has_waited = true;
    add_waiter(claim, task);
    task_set_active(task, false);
    task_queue_advance(server, task->kind);
    task_claim_preempt(task);
}

void task_claim_retry_later(struct task_run *task)
{
    task->phase = TASK_WAITING;
    task->has_waited = true;
    TAILQ_INSERT_TAIL(&task->server->claim_retries, task, place);
}

void task_claims_retry(struct server *server)
{
    for (struct task_run *task; (task = TAILQ_FIRST(&server->claim_retries));) {
        TAILQ_REMOVE(&server->claim_retries, task, place);
        task_load(task);
    }
}

void task_claim_withdraw(struct task_run *task)
{
    struct task_claim *claim = claim_of(task);
    struct task_list *list = claim->holder == task ? &task->server->claim_retries : &claim->waiters;
    TAILQ_REMOVE(list, task, place);
}

void task_claim_release(const struct task_run *task)
{
    struct task_claim *claim = claim_of(task);
    if (!claim || claim->holder != task) {
        return;
    }
    claim->holder = TAILQ_FIRST(&claim->waiters);
    if (claim->holder) {
        TAILQ_REMOVE(&claim->waiters, claim->holder, place);
        task_set_active(claim->holder, true);
        task_load(claim->holder);
    } else {
        map_remove(&task->server->task_claims, &task->store_id, sizeof task->store_id);
        free(claim);
    }
}
