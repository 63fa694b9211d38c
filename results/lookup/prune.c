#include "results/lookup/prune.h"

#include "schema/store/transfer.h"

static bool note_if_in_use(void *context, const struct stored_task *stored, struct error *err)
{
    (void)err;
    struct prune_policy *policy = context;
    const struct task_record *task = stored->task;
    if (standing_is_stale(stored->standing)) {
        return true;
    }
    map_put(&policy->in_use, &task->id, sizeof task->id, NULL);
    if (task->finished && stored->best_config && !task->origin) {
        map_put(&policy->confirmed, task->kernel, strlen(task->kernel), NULL);
    }
    return true;
}

bool prune_policy_consult(struct prune_policy *policy, struct store *store,
                          struct lookup_subject subject, struct error *err)
{
    return stored_tasks_each(store, &subject, note_if_in_use, policy, err);
}

void prune_policy_clear(struct prune_policy *policy)
{
    map_clear(&policy->confirmed, NULL);
    map_clear(&policy->in_use, NULL);
}

bool prune_policy_allows(const struct prune_policy *policy, const struct stored_task *stored)
{
    const struct task_record *task = stored->task;
    if (!standing_is_stale(stored->standing) ||
        map_find(&policy->in_use, &task->id, sizeof task->id)) {
        return false;
    }
    return stored->standing != STANDING_OLD_VERSION || !stored->best_config || task->superseded ||
           stored->is_replaced || map_find(&policy->confirmed, task->kernel, strlen(task->kernel));
}

// The claims last until the store is closed, so no run takes a task up while it goes.
bool prune_tasks(struct store *store, struct trial_counts *tasks, size_t *count, struct error *err)
{
    size_t dropped = 0;
    bool ok = store_begin(store, err);
    for (size_t i = 0; ok && i < *count; i++) {
        if (store_task_claim(store, tasks[i].task)) {
            ok = store_task_remove(store, tasks[i].task, err);
            tasks[dropped++] = tasks[i];
        }
    }
    *count = dropped;
    return ok && store_commit(store, err);
}
