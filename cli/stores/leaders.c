#include "cli/stores/leaders.h"

#include "base/map.h"
#include "schema/store/transfer.h"

// The copying of one task.
struct selection {
    struct leaders_copy *copy;
    const struct stored_task *stored_task;
    struct map taken; // Configurations.
    size_t valid;
    struct error *err;
    bool failed;
};

static bool copy_trial(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    struct trial_record bare = *trial;
    bare.worker = NULL;
    bare.launch = NULL;
    bare.outcome.message = NULL;
    selection->copy->trials++;
    selection->failed = !store_trial_add(selection->copy->to, &bare, selection->err);
    return !selection->failed;
}

// Takes the best few, and the best few that are valid now, which are usually the same.
static bool copy_if_leading(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    size_t top = selection->copy->top;
    bool valid = stored_task_allows(selection->stored_task, trial->config);
    bool is_new = false;
    if (valid || selection->taken.count < top) {
        map_put(&selection->taken, trial->config, strlen(trial->config), &is_new);
    }
    selection->valid += is_new && valid;
    return (!is_new || copy_trial(selection, trial)) && selection->valid < top;
}

// Lookups need these, so as not to borrow a configuration that is known to fail.
static bool copy_if_failed(void *context, const struct trial_record *trial)
{
    return outcome_has_time(trial->outcome.status) || copy_trial(context, trial);
}

static bool copy_description(struct leaders_copy *copy, const struct task_record *task,
                             struct error *err)
{
    redaction_set(&copy->redaction, task->spec);
    struct task_record bare = *task;
    bare.spec = copy->redaction.public_document;
    return store_task_add(copy->to, &bare, err);
}

bool leaders_copy_task(struct leaders_copy *copy, const struct stored_task *stored_task,
                       struct error *err)
{
    const struct task_record *task = stored_task->task;
    copy->tasks++;
    struct selection selection = {.copy = copy, .stored_task = stored_task, .err = err};
    // Cut to its leaders, an incomplete task would seem as large as the one that it waits to
    // replace.
    bool answers = stored_task->best_config && stored_task->standing != STANDING_INCOMPLETE;
    bool ok = copy_description(copy, task, err) &&
              (stored_task->standing == STANDING_INCOMPLETE ||
               store_each_winner_first(copy->from, task->id, stored_task->audit_terms,
                                       copy_if_leading, &selection, err)) &&
              (answers || task->origin || selection.failed ||
               store_each_trial(copy->from, task->id, TRIALS_BY_ARRIVAL, copy_if_failed, &selection,
                                err));
    map_clear(&selection.taken, NULL);
    return ok && !selection.failed;
}

void leaders_copy_clear(struct leaders_copy *copy)
{
    redaction_clear(&copy->redaction);
}
