// A large problem is tuned by two tasks in turn, under one status. The first searches on the
// reduced problem. The second runs the default and the best of those on the real one.
#include <inttypes.h>

#include "daemon/tasks/task_run.h"

enum {
    MOST_CONFIRMED = 6
};

static const double CONFIRMED_MARGIN = 1.3; // Of the best's time.
static const double CONFIRMING_NS = 1e9;    // For one run of each of the others.

const struct reduction *task_reduction(const struct task_run *task)
{
    const struct loaded_spec *source = task->source;
    return task->stage == STAGE_WHOLE ? NULL : &source->reductions[task->shape - source->shapes];
}

const struct shape *task_shape(const struct task_run *task)
{
    return task->stage == STAGE_REDUCED ? &task_reduction(task)->shape : &task->shape->shape;
}

void stage_begin(struct task_run *task)
{
    task->stage = task->settings->try_words ? STAGE_CONFIRMING : STAGE_REDUCED;
    task->stage = task_reduction(task)->shape.count ? task->stage : STAGE_WHOLE;
    task->owes_fresh = task->fresh;
    if (task->stage == STAGE_REDUCED) {
        char *sizes = shape_text(task_shape(task));
        task_note(task,
                  "%s: one run is long, so the search is on %s, with about 1/%.0f of the work",
                  task->source->spec->name, sizes, task_reduction(task)->ratio);
        free(sizes);
    }
}

bool stage_has_next(const struct task_run *task)
{
    return task->stage == STAGE_REDUCED && task->stop_reason && !task->is_cancelled;
}

static void reset_status(const struct task_run *task)
{
    struct task_status *status = task_run_status(task);
    memset(status->counts, 0, sizeof status->counts);
    status->space_size = 0;
    xstrset(&status->best_config, NULL);
}

void stage_carry_over(const struct task_run *task, struct task_run *again)
{
    again->stage = task->stage;
    again->owes_fresh = task->owes_fresh;
    again->reduced_id = task->reduced_id;
    again->reduced_ending = xstrdup(task->reduced_ending);
    if (!stage_has_next(task)) {
        return;
    }
    const char *name = task->source->spec->name;
    char *sizes = shape_text(task_shape(task));
    again->stage = task->error ? STAGE_WHOLE : STAGE_CONFIRMING;
    again->fresh = task->owes_fresh;
    if (task->error) {
        task_note(task, "%s: the search moves to the real problem, since on %s: %s", name, sizes,
                  task->error);
    } else {
        task_note(task, "%s: confirming the best on the real problem", name);
        again->reduced_id = task->store_id;
        again->reduced_ending = xformat("%s, after %" PRIu64 " trials on %s", task->stop_reason,
                                        outcome_counts_total(task_run_status(task)->counts), sizes);
    }
    reset_status(task);
    free(sizes);
}

struct selection {
    struct task_run *task;
    uint32_t *config;
    struct strings launches;
    double best_ns;
    double others_ns;
};

static void enqueue(const struct selection *selection, const char *config)
{
    struct task_run *task = selection->task;
    if (space_allows_json(task->problem->space, config, selection->config) &&
        search_reserve(task->search, selection->config)) {
        struct known_trials *queue = &task->start.queue;
        ARRAY_PUSH(queue->items, queue->count)->config = xstrdup(config);
    }
}

static bool select_trial(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    struct task_run *task = selection->task;
    const char *launch = trial->launch ? trial->launch : trial->config;
    if (!space_allows_json(task->problem->space, trial->config, selection->config) ||
        strings_contain(&selection->launches, launch)) {
        return true;
    }
    const double time_ns = trial->outcome.time_ns;
    if (selection->launches.count == 0) {
        selection->best_ns = time_ns;
    } else {
        selection->others_ns += time_ns * task_reduction(task)->ratio;
    }
    if (selection->others_ns > CONFIRMING_NS || time_ns > CONFIRMED_MARGIN * selection->best_ns) {
        return false;
    }
    strings_add(&selection->launches, launch);
    enqueue(selection, trial->config);
    // Tiles that suit the reduced sizes may not suit the real ones, so the guess for those runs
    // too.
    const double real_ns = time_ns * task_reduction(task)->ratio;
    if (selection->launches.count == 1 && task->first_start && real_ns <= CONFIRMING_NS) {
        enqueue(selection, task->first_start);
    }
    return selection->launches.count < MOST_CONFIRMED;
}

bool stage_queue_best(struct task_run *task, struct store *store, struct error *err)
{
    struct selection selection = {task, .config = space_config_new(task->problem->space)};
    bool ok =
        store_each_trial(store, task->reduced_id, TRIALS_BY_RANK, select_trial, &selection, err);
    strings_clear(&selection.launches);
    free(selection.config);
    return ok;
}
