// The life of jobs and their tasks.
#include <math.h>

#include "daemon/scheduler/state.h"

struct job *job_find(const struct scheduler *sched, uint64_t id)
{
    for (size_t i = 0; i < sched->job_count; i++) {
        if (sched->jobs[i]->id == id) {
            return sched->jobs[i];
        }
    }
    return NULL;
}

void on_job_start(struct scheduler *sched, const struct event *event)
{
    struct job *job = xcalloc(1, sizeof *job);
    *job = (struct job){.id = event->id, .start = *event->job};
    *ARRAY_PUSH(sched->jobs, sched->job_count) = job;
}

void on_job_gather(struct scheduler *sched, const struct event *event)
{
    struct job *job = job_find(sched, event->id);
    if (job) {
        job->is_gathering = event->is_gathering;
    }
}

void on_job_end(struct scheduler *sched, const struct event *event)
{
    for (size_t i = 0; i < sched->job_count; i++) {
        struct job *job = sched->jobs[i];
        if (job->id == event->id) {
            while (job->task_count > 0) {
                task_cancel(sched, job->tasks[job->task_count - 1]);
            }
            ARRAY_REMOVE(sched->jobs, sched->job_count, i);
            map_clear(&job->restarting, NULL);
            free(job->groups);
            free(job->tasks);
            free(job);
            return;
        }
    }
}

// A newcomer is owed nothing for the time before it came.
static void catch_up(const struct scheduler *sched, struct job *job, const struct pool *pool)
{
    double least = INFINITY;
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct job *other = sched->jobs[i];
        if (other->start.priority == job->start.priority && group_find(other, pool)) {
            least = fmin(least, other->used_ms);
        }
    }
    job->used_ms = isfinite(least) ? fmax(job->used_ms, least) : job->used_ms;
}

static void take_leaders(struct scheduler *sched, struct task *task,
                         const struct known_trials *known)
{
    double rank_cost = -INFINITY; // The store's order holds, even where a lucky cost is lower.
    for (size_t i = 0; i < known->count; i++) {
        const struct known_trial *trial = &known->items[i];
        struct leader leader = leader_from_store(sched, task, trial);
        leader.scaled_cost = rank_cost = fmax(rank_cost, leader.cost);
        leader.settled = known->items[0].confirmed;
        task->lowest_cost = fmin(task->lowest_cost, leader.cost);
        leaders_add(sched, task, leader);
        candidate_release(sched, leader.candidate);
    }
    if (known->count == SCHEDULER_LEADERS) {
        task->dropped_cost = rank_cost;
    }
}

static void take_queue(struct scheduler *sched, struct task *task, const struct known_trials *queue)
{
    for (size_t i = 0; i < queue->count; i++) {
        const struct known_trial *trial = &queue->items[i];
        if (trial->stored || task->confirms || task_room(task) > 0) {
            struct candidate *candidate = pipeline_add(sched, task, trial->config);
            candidate->again = trial->stored;
            candidate->before = trial->status;
        }
    }
}

void on_task_start(struct scheduler *sched, const struct event *event)
{
    const struct task_start *start = event->task;
    struct job *job = job_find(sched, start->job);
    if (!job) {
        return;
    }
    struct task *task = xcalloc(1, sizeof *task);
    *task = (struct task){
        .id = event->id,
        .job = job,
        .index = start->index,
        .pool = pool_of(sched, start->device),
        .weight = start->weight,
        .trial_limit = start->trials,
        .learns = start->learns,
        .other_shapes = start->other_shapes,
        .work_ratio = start->work_ratio,
        .confirms = start->confirms,
        .try_config = xstrdup(start->try_config),
        .objective = objective_copy(start->objective),
        .limits = start->limits,
        .needs_reference_candidate = start->needs_reference_candidate,
        .new_default = xstrdup(start->new_default),
        .dropped_cost = INFINITY,
        .lowest_cost = INFINITY,
    };
    memcpy(task->counts, start->counts, sizeof task->counts);
    const union map_value *counted = map_find(&job->restarting, &task->index, sizeof task->index);
    job->start.ended_trials -= counted ? counted->number : 0;
    map_remove(&job->restarting, &task->index, sizeof task->index);
    catch_up(sched, job, task->pool);
    group_add_task(task);
    map_put(&sched->tasks_by_id, &task->id, sizeof task->id, NULL)->pointer = task;

    task->reference_candidate =
        start->reference_candidate ? candidate_new(sched, task, start->reference_candidate) : NULL;
    limits_start(task, &start->past_limits);
    take_leaders(sched, task, &start->leaders);
    take_queue(sched, task, &start->queue);
    audits_start(sched, task, start);
    unconfirmed_start(task, &start->failures);
    for (size_t i = 0; i < start->duplicates.count; i++) {
        duplicates_remember(task, &start->duplicates.items[i], NULL);
    }
    task_touch(sched, task);
}

void on_task_preempt(struct scheduler *sched, const struct event *event)
{
    struct task *task = find_by_id(&sched->tasks_by_id, event->id);
    if (task) {
        task_end(sched, task, ENDING_AGAIN, "a more urgent job has taken over its task for now");
    }
}

void jobs_spend(struct scheduler *sched, uint64_t passed_ms)
{
    for (size_t i = 0; passed_ms > 0 && !sched->paused && i < sched->job_count; i++) {
        struct job *job = sched->jobs[i];
        bool served = false;
        for (size_t j = 0; !served && j < job->group_count; j++) {
            served = job->groups[j]->pool->present > 0;
        }
        job->start.elapsed_ms += served ? passed_ms : 0;
    }
}

uint64_t task_trials(const struct task *task)
{
    return outcome_counts_total(task->counts);
}

void task_fault(struct scheduler *sched, struct task *task, unsigned limit, const char *message)
{
    task->faults++;
    task->rest_until = sched->now + 100 * (uint64_t)(task->faults - 1);
    if (task->faults >= limit) {
        xstrset(&task->failure, message ? message : "the same error kept recurring");
    }
}

static void release_candidates(struct scheduler *sched, struct task *task)
{
    leases_close_for(sched, task, NULL);
    trust_clear(sched, task);
    audits_clear(sched, task);
    while (task->pipeline_count > 0) {
        pipeline_drop(sched, task->pipeline[task->pipeline_count - 1]);
    }
    for (size_t i = 0; i < task->leader_count; i++) {
        candidate_release(sched, task->leaders[i].candidate);
    }
    if (task->reference_candidate) {
        candidate_release(sched, task->reference_candidate);
    }
}

void task_end(struct scheduler *sched, struct task *task, enum ending ending, const char *text)
{
    release_candidates(sched, task);
    emit(sched, ACTION_TASK_END, task)->end = (struct end_action){ending, action_text(sched, text)};

    struct job *job = task->job;
    task_reserve_time(task, (struct reserved_time){0});
    job->start.ended_trials += ending == ENDING_OVERRULED ? 0 : task_trials(task);
    if (ending == ENDING_AGAIN) {
        map_put(&job->restarting, &task->index, sizeof task->index, NULL)->number =
            task_trials(task);
    }
    group_remove_task(task);
    map_remove(&sched->tasks_by_id, &task->id, sizeof task->id);
    duplicates_clear(task);
    limits_clear(task);
    pace_clear(task);
    free(task->pipeline);
    free(task->try_config);
    free(task->pruned);
    free(task->objective.name);
    free(task->new_default);
    free(task->first_failure);
    free(task->stop_reason);
    free(task->failure);
    free(task);
}
