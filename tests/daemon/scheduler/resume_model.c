// What the server tells the scheduler of a task's stored trials.
#include <stdio.h>

#include "tests/daemon/scheduler/world.h"

struct lists {
    char names[WORLD_CONFIGS][8];
    struct known_trial queue[WORLD_CONFIGS];
    struct known_trial leaders[WORLD_CONFIGS];
    struct known_trial audited[WORLD_CONFIGS];
    struct known_trial failures[WORLD_CONFIGS];
    struct known_trial duplicates[WORLD_CONFIGS];
};

static struct known_trial known_from(const struct sim_task *task, size_t index, struct lists *lists)
{
    const struct stored_trial *trial = &task->committed[index];
    return (struct known_trial){
        .config = lists->names[index],
        .stored = trial->present,
        .status = trial->status,
        .time_ns = trial->time_ns,
        .metrics = *trial->metrics ? (char *)trial->metrics : NULL,
        .confirmed = trial->confirmed,
        .launch = {{(unsigned char)(1 + task->natures[index].code)}},
        .incumbent = trial->incumbent < WORLD_CONFIGS ? lists->names[trial->incumbent] : NULL,
        .worker = (char *)worker_model_name(trial->worker),
        .failed_audit = trial->audited && trial->status == OUTCOME_WRONG,
    };
}

static bool needs_redoing(const struct sim_task *task, const struct stored_trial *trial)
{
    bool lacks_winner = stored_best(task->committed, false) == WORLD_CONFIGS;
    if (trial->present && (trial->suspect || (lacks_winner && !trial->audited))) {
        return true;
    }
    return trial->present && trial->status == OUTCOME_SLOW &&
           (trial->incumbent == WORLD_CONFIGS ||
            task->committed[trial->incumbent].status != OUTCOME_OK);
}

static void list_trial(struct sim_task *task, size_t index, struct lists *lists,
                       struct task_start *start)
{
    const struct stored_trial *trial = &task->committed[index];
    const struct known_trial known = known_from(task, index, lists);
    task->seen[index] = trial->present || index == 0;
    start->counts[trial->status] += trial->present;
    if (needs_redoing(task, trial) || (index == 0 && !trial->present)) {
        lists->queue[start->queue.count++] = known;
        return;
    }
    if (trial->present && outcome_has_time(trial->status)) {
        lists->duplicates[start->duplicates.count++] = known;
    } else if (trial->present && trial->status != OUTCOME_BUILD_ERROR) {
        lists->failures[start->failures.count++] = known;
    }
    start->audit_failures += trial->audited && trial->status == OUTCOME_WRONG;
    if (trial->audited && trial->status == OUTCOME_OK) {
        lists->audited[start->audited.count++] = known;
    }
    if (!start->first_ok.config && trial->present && trial->status == OUTCOME_OK) {
        start->first_ok = known;
    }
}

// One of each launch, best first.
static void list_leaders(const struct sim_task *task, struct lists *lists, struct task_start *start)
{
    struct stored_trial left[WORLD_CONFIGS];
    memcpy(left, task->committed, sizeof left);
    for (size_t best; start->leaders.count < SCHEDULER_LEADERS &&
                      (best = stored_best(left, false)) < WORLD_CONFIGS;) {
        lists->leaders[start->leaders.count++] = known_from(task, best, lists);
        for (size_t i = 0; i < task->size; i++) {
            left[i].present &= task->natures[i].code != task->natures[best].code;
        }
    }
}

void resume_task(struct world *world, size_t id)
{
    struct sim_task *task = &world->tasks[id];
    struct lists lists;
    struct task_start start = {
        .job = task->job,
        .index = id,
        .device = "board",
        .weight = 1,
        .trials = task->budget,
        .learns = id % 2 || task->learns,
        .audits = true,
        .other_shapes = task->other_shapes,
        .queue.items = lists.queue,
        .leaders.items = lists.leaders,
        .audited.items = lists.audited,
        .objective = {task->is_score ? "gain" : NULL, .maximize = task->is_score},
        .failures.items = lists.failures,
        .duplicates.items = lists.duplicates,
    };
    for (size_t i = 0; i < WORLD_CONFIGS; i++) {
        snprintf(lists.names[i], sizeof lists.names[i], "%d", (int)i);
    }
    for (size_t i = 0; i < task->size; i++) {
        list_trial(task, i, &lists, &start);
    }
    list_leaders(task, &lists, &start);
    server_model_notify(world, &(struct event){EVENT_TASK_START, id, .task = &start});
}
