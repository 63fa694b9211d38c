// Keeps each job's tasks queued by what they need next, and their counts added up, so that an event
// costs the same however many tasks there are.
#include <math.h>

#include "daemon/scheduler/state.h"

enum {
    TASKS_A_TICK = 1000
};

struct pool_tasks *group_find(const struct job *job, const struct pool *pool)
{
    for (size_t i = 0; i < job->group_count; i++) {
        if (job->groups[i]->pool == pool) {
            return job->groups[i];
        }
    }
    return NULL;
}

void group_add_task(struct task *task)
{
    struct job *job = task->job;
    task->group = group_find(job, task->pool);
    if (!task->group) {
        task->group = xcalloc(1, sizeof *task->group);
        task->group->pool = task->pool;
        *ARRAY_PUSH(job->groups, job->group_count) = task->group;
    }
    task->group->task_count++;
    task->place = job->task_count;
    *ARRAY_PUSH(job->tasks, job->task_count) = task;
    for (enum need need = 0; need < NEED_COUNT; need++) {
        task->nodes[need].owner = task;
    }
}

static void totals_replace(struct job_totals *total, const struct job_totals *old,
                           const struct job_totals *new)
{
    total->trials += new->trials - old->trials;
    total->promised += new->promised - old->promised;
    total->ahead += new->ahead - old->ahead;
    total->wanting_device += new->wanting_device - old->wanting_device;
    total->leased_us += new->leased_us - old->leased_us;
}

static void set_totals(struct task *task, struct job_totals totals)
{
    totals_replace(&task->group->totals, &task->totals, &totals);
    totals_replace(&task->job->totals, &task->totals, &totals);
    task->totals = totals;
}

struct job_totals task_totals(const struct task *task)
{
    const struct candidate *audit = task->audits.current.candidate;
    struct job_totals totals = {
        .trials = task_trials(task),
        .promised = task_trials(task) + task->asked,
        .ahead = task->asked,
        .wanting_device = task->checks > 0 || (audit && audit->state == CANDIDATE_READY),
    };
    for (size_t i = 0; i < task->pipeline_count; i++) {
        const struct candidate *candidate = task->pipeline[i];
        totals.promised += !candidate->again;
        totals.ahead += candidate->state != CANDIDATE_LEASED;
        totals.wanting_device |= candidate->state >= CANDIDATE_READY;
        totals.leased_us +=
            candidate->state == CANDIDATE_LEASED ? (uint64_t)fmax(1000 * task->run_ms, 0) : 0;
    }
    return totals;
}

void group_remove_task(struct task *task)
{
    struct job *job = task->job;
    struct pool_tasks *group = task->group;
    set_totals(task, (struct job_totals){0});
    for (enum need need = 0; need < NEED_COUNT; need++) {
        heap_remove(&group->queues[need], &task->nodes[need]);
    }
    job->tasks[task->place] = job->tasks[--job->task_count];
    job->tasks[task->place]->place = task->place;
    if (--group->task_count > 0) {
        return;
    }
    size_t at = 0;
    while (job->groups[at] != group) {
        at++;
    }
    ARRAY_REMOVE(job->groups, job->group_count, at);
    for (enum need need = 0; need < NEED_COUNT; need++) {
        heap_clear(&group->queues[need]);
    }
    free(group);
}

static void enqueue(struct task *task, enum need need, bool is_needed, double key)
{
    if (is_needed) {
        heap_put(&task->group->queues[need], &task->nodes[need], key, task->id);
    } else {
        heap_remove(&task->group->queues[need], &task->nodes[need]);
    }
}

void task_requeue(const struct scheduler *sched, struct task *task)
{
    set_totals(task, task_totals(task));
    const struct candidate *to_run = next_to_run(task);
    const struct candidate *to_build = next_to_build(sched, task);
    enqueue(task, NEED_WORKER, to_run != NULL, to_run ? (double)to_run->id : 0);
    enqueue(task, NEED_COMPILER, to_build != NULL, to_build ? (double)to_build->id : 0);
    enqueue(task, NEED_PROPOSALS, task_takes_proposals(task), -task_priority(task));
}

void task_touch(struct scheduler *sched, struct task *task)
{
    if (!task->is_touched) {
        task->is_touched = true;
        *ARRAY_PUSH(sched->touched, sched->touched_count) = task->id;
    }
}

void job_touch(struct scheduler *sched, const struct job *job)
{
    for (size_t i = 0; i < job->task_count; i++) {
        task_touch(sched, job->tasks[i]);
    }
}

void job_touch_some(struct scheduler *sched, struct job *job)
{
    for (size_t i = 0; i < job->task_count && (i < TASKS_A_TICK || job->is_cancelled); i++) {
        task_touch(sched, job->tasks[job->next_touched++ % job->task_count]);
    }
}

struct task *take_touched_task(struct scheduler *sched)
{
    struct task *task = NULL;
    while (!task && sched->touched_count > 0) {
        task = find_by_id(&sched->tasks_by_id, sched->touched[--sched->touched_count]);
    }
    if (task) {
        task->is_touched = false;
    }
    return task;
}
