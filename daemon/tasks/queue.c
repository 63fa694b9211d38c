// Decides which tasks are active. Each kind of device has a queue of jobs, most urgent and then
// oldest first. Only those at its head start tasks, so the rest cost the server next to nothing.
#include "daemon/tasks/task_run.h"

enum {
    MOST_PROBLEMS_AT_ONCE = 3,
    SPARE_TASKS = 32, // Active beyond one for each worker, so that none waits for a build.
};

// A job's tasks on one kind of device. It is in the queue while any is active or queued.
struct task_group {
    const struct task_settings *settings;
    struct task_queue *queue;
    size_t task_count; // Whatever their phase.
    struct task_list queued;
    size_t active_count;
    size_t making_count;
    bool is_listed;
    TAILQ_ENTRY(task_group) place;
};

struct task_queue {
    TAILQ_HEAD(group_list, task_group) groups;
    struct map groups_by_job;
};

static struct task_queue *queue_for(struct tasks *tasks, const char *kind)
{
    union map_value *value = map_put(&tasks->queues, kind, strlen(kind), NULL);
    if (!value->pointer) {
        struct task_queue *queue = xcalloc(1, sizeof *queue);
        TAILQ_INIT(&queue->groups);
        value->pointer = queue;
    }
    return value->pointer;
}

static struct task_group *group_for(const struct task_run *task)
{
    struct task_queue *queue = queue_for(task->tasks, task->kind);
    const int64_t job = task->settings->job;
    union map_value *value = map_put(&queue->groups_by_job, &job, sizeof job, NULL);
    if (!value->pointer) {
        struct task_group *group = xcalloc(1, sizeof *group);
        *group = (struct task_group){.settings = task->settings, .queue = queue};
        TAILQ_INIT(&group->queued);
        value->pointer = group;
    }
    return value->pointer;
}

void task_queue_forget(const struct task_run *task)
{
    struct map *groups = &task->group->queue->groups_by_job;
    if (--task->group->task_count == 0) {
        map_remove(groups, &task->settings->job, sizeof task->settings->job);
        free(task->group);
    }
    if (groups->count == 0) {
        map_clear(groups, NULL);
    }
}

// Nearly all belong at one end or the other.
static void insert(struct task_group *group)
{
    struct group_list *groups = &group->queue->groups;
    const struct task_group *last = TAILQ_LAST(groups, group_list);
    if (!last || settings_go_before(last->settings, group->settings)) {
        TAILQ_INSERT_TAIL(groups, group, place);
        return;
    }
    struct task_group *next = TAILQ_FIRST(groups);
    while (settings_go_before(next->settings, group->settings)) {
        next = TAILQ_NEXT(next, place);
    }
    TAILQ_INSERT_BEFORE(next, group, place);
}

static void update_listing(struct task_group *group)
{
    bool belongs = group->active_count > 0 || !TAILQ_EMPTY(&group->queued);
    if (belongs && !group->is_listed) {
        insert(group);
    } else if (!belongs && group->is_listed) {
        TAILQ_REMOVE(&group->queue->groups, group, place);
    }
    group->is_listed = belongs;
}

void task_queue_add(struct task_run *task)
{
    task->group = group_for(task);
    task->group->task_count++;
    TAILQ_INSERT_TAIL(&task->group->queued, task, place);
    update_listing(task->group);
}

void task_queue_move_to_front(struct task_run *task)
{
    TAILQ_REMOVE(&task->group->queued, task, place);
    TAILQ_INSERT_HEAD(&task->group->queued, task, place);
}

void task_queue_remove(struct task_run *task)
{
    TAILQ_REMOVE(&task->group->queued, task, place);
    update_listing(task->group);
}

void task_set_active(struct task_run *task, bool is_active)
{
    task->group->active_count += (size_t)is_active - (size_t)task->is_active;
    task->is_active = is_active;
    update_listing(task->group);
}

void task_set_making_problem(struct task_run *task, bool is_making)
{
    task->group->making_count += is_making ? 1 : -1;
}

bool task_run_is_starting(const struct task_run *task)
{
    return task->phase == TASK_QUEUED ? task->group->making_count > 0
                                      : task->phase == TASK_PREPARING && !task->has_waited;
}

// Tasks that share a budget must all be active, or the first would spend it. A try stores nothing,
// and so needs no claim.
static void start_tasks(struct task_group *group, size_t share)
{
    while (!TAILQ_EMPTY(&group->queued) && group->making_count < MOST_PROBLEMS_AT_ONCE &&
           (group->settings->shares_budget || group->active_count < share)) {
        struct task_run *task = TAILQ_FIRST(&group->queued);
        TAILQ_REMOVE(&group->queued, task, place);
        bool may_start = group->settings->try_words || task_claim_request(task);
        task_set_active(task, may_start);
        if (may_start) {
            task_prepare(task);
        }
    }
}

// Each job gets an equal share of the limit with those that are as urgent or more. False if one has
// left the queue, to wait for other jobs' tasks, so that the shares have changed.
static bool share_out(const struct task_queue *queue, size_t limit)
{
    size_t sharers = 0;
    const struct task_group *uncounted = TAILQ_FIRST(&queue->groups);
    for (struct task_group *group = TAILQ_FIRST(&queue->groups); group;
         group = TAILQ_NEXT(group, place)) {
        for (; uncounted && sharers < limit &&
               uncounted->settings->priority >= group->settings->priority;
             uncounted = TAILQ_NEXT(uncounted, place)) {
            sharers++;
        }
        if (group == uncounted || sharers == 0) {
            break;
        }
        start_tasks(group, limit / sharers);
        if (!group->is_listed) {
            return false;
        }
    }
    return true;
}

void tasks_advance(struct tasks *tasks, const char *kind)
{
    size_t limit = SPARE_TASKS;
    const struct worker_device *worker;
    for (size_t i = 0; (worker = roster_device(tasks->roster, i)); i++) {
        limit += strcmp(worker->kind, kind) == 0;
    }
    while (!share_out(queue_for(tasks, kind), limit)) {
    }
}
