// Warms a task's search with the kernel's history.
#include "daemon/tasks/task_run.h"

static void hint(void *search, uint64_t source, const uint32_t *config,
                 const struct trial_record *trial)
{
    search_hint(search, source, config, trial->outcome.status, trial->cost);
}

bool task_recall_history(struct task_run *task, struct store *store, struct error *err)
{
    const struct digest_hex version = digest_hex(&task->source->manifest.version);
    const struct task_record record = {
        .id = task->store_id,
        .kernel = task->source->spec->name,
        .version = version.text,
        .device = task->kind,
        .compiler = task->compiler,
        .objective = spec_objective(task->source->spec),
    };
    const struct history_request request = {&record, task_shape(task), task->problem->space, hint,
                                            task->search};
    return history_recall(&task->tasks->history, store, &request, &task->history, err);
}
