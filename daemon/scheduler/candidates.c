// A candidate's way from proposal to artifact.
#include "daemon/scheduler/state.h"

enum {
    BUILD_FAULT_LIMIT = 8
};

struct candidate *candidate_new(struct scheduler *sched, struct task *task, const char *config)
{
    struct candidate *candidate = xcalloc(1, sizeof *candidate);
    *candidate = (struct candidate){
        .id = ++sched->last_id, .task = task, .holders = 1, .config = xstrdup(config)};
    map_put(&sched->candidates_by_id, &candidate->id, sizeof candidate->id, NULL)->pointer =
        candidate;
    return candidate;
}

struct candidate_ref candidate_ref(struct scheduler *sched, const struct candidate *candidate)
{
    return (struct candidate_ref){candidate->id, action_text(sched, candidate->config)};
}

void candidate_release(struct scheduler *sched, struct candidate *candidate)
{
    if (--candidate->holders > 0) {
        return;
    }
    emit(sched, ACTION_RELEASE, candidate->task)->candidate.id = candidate->id;
    map_remove(&sched->candidates_by_id, &candidate->id, sizeof candidate->id);
    free(candidate->config);
    free(candidate);
}

struct candidate *pipeline_add(struct scheduler *sched, struct task *task, const char *config)
{
    struct candidate *candidate = candidate_new(sched, task, config);
    *ARRAY_PUSH(task->pipeline, task->pipeline_count) = candidate;
    return candidate;
}

ptrdiff_t pipeline_place(const struct candidate *candidate)
{
    const struct task *task = candidate->task;
    for (size_t i = 0; i < task->pipeline_count; i++) {
        if (task->pipeline[i] == candidate) {
            return (ptrdiff_t)i;
        }
    }
    return -1;
}

// False if it was not there.
static bool pipeline_take(struct candidate *candidate)
{
    struct task *task = candidate->task;
    ptrdiff_t place = pipeline_place(candidate);
    if (place >= 0) {
        ARRAY_REMOVE(task->pipeline, task->pipeline_count, (size_t)place);
    }
    return place >= 0;
}

void pipeline_drop(struct scheduler *sched, struct candidate *candidate)
{
    candidate->task->ask_later = false;
    if (pipeline_take(candidate)) {
        candidate_release(sched, candidate);
    }
}

// It goes to the back, so that others run between its attempts, unless it is to be measured first.
void pipeline_requeue(struct candidate *candidate)
{
    struct task *task = candidate->task;
    candidate->state = CANDIDATE_READY;
    if (task->counts[OUTCOME_OK] > 0 && pipeline_take(candidate)) {
        *ARRAY_PUSH(task->pipeline, task->pipeline_count) = candidate;
    }
}

static bool has_budget(const struct task *task)
{
    return task->trial_limit || task->job->start.total_trials || task->job->start.time_ms;
}

// The search expects no more from them, and one slow build could outlast the rest of the run.
static void abandon_builds(struct scheduler *sched, struct task *task)
{
    for (size_t i = task->pipeline_count; i-- > 0;) {
        struct candidate *candidate = task->pipeline[i];
        if (candidate->state == CANDIDATE_UNBUILT || candidate->state == CANDIDATE_BUILDING) {
            pipeline_drop(sched, candidate);
        }
    }
}

void on_proposed(struct scheduler *sched, const struct event *event)
{
    const struct proposals *proposals = event->proposals;
    struct task *task = find_by_id(&sched->tasks_by_id, event->id);
    if (!task) {
        return;
    }
    task_touch(sched, task);
    task->ask_later = proposals->count < task->asked && task->pipeline_count > 0;
    task->asked = 0;
    task->exhausted = proposals->exhausted;
    task->likely_gain = proposals->likely_gain;
    if (!task->is_pruned_weighed) {
        xstrset(&task->pruned, proposals->pruned);
        task->pruned_cost = proposals->pruned_cost;
    }
    if (proposals->converged && !has_budget(task) && !task->stop_reason &&
        task->counts[OUTCOME_OK] > 0) {
        task->stop_reason = xstrdup(proposals->converged);
        abandon_builds(sched, task);
    }
    for (size_t i = 0; !task->stop_reason && i < proposals->count; i++) {
        pipeline_add(sched, task, proposals->items[i].config)->promising =
            proposals->items[i].promising;
    }
}

static void take_artifact(struct scheduler *sched, struct candidate *candidate,
                          const struct built *built)
{
    struct task *task = candidate->task;
    candidate->state = CANDIDATE_READY;
    if (candidate->for_audit) {
        return;
    }
    candidate->launch = built->launch;
    if (candidate == task->reference_candidate) {
        emit(sched, ACTION_REFERENCE_CANDIDATE, task)->candidate = candidate_ref(sched, candidate);
    }
    duplicates_resolve(sched, task, &built->launch);
}

static void take_refusal(struct scheduler *sched, struct candidate *candidate,
                         const struct built *built)
{
    struct task *task = candidate->task;
    if (built->kind == BUILT_FATAL) {
        xstrset(&task->failure, built->message);
    } else if (built->kind == BUILT_OUTDATED) {
        task_end(sched, task, ENDING_AGAIN, built->message);
    } else if (pipeline_place(candidate) < 0) {
        // It built once, from the same files, so the surroundings have changed.
        free(task->failure);
        task->failure = xformat("%s was measured before, and now does not build: %s",
                                candidate->config, built->message ? built->message : "");
    } else if (built->kind == BUILT_INVALID) {
        emit(sched, ACTION_DISCARD, task)->candidate = candidate_ref(sched, candidate);
        pipeline_drop(sched, candidate);
    } else {
        struct outcome outcome = {.status = OUTCOME_BUILD_ERROR};
        outcome_set_message(&outcome, built->message);
        trial_finish(sched, candidate, &(struct trial_result){.outcome = &outcome, .pace = 1});
        outcome_clear(&outcome);
    }
}

void on_built(struct scheduler *sched, const struct event *event)
{
    const struct built *built = event->built;
    struct candidate *candidate = find_by_id(&sched->candidates_by_id, event->id);
    sched->building--;
    if (!candidate) {
        return;
    }
    task_touch(sched, candidate->task);
    if (built->kind == BUILT_FAULT) {
        candidate->state = CANDIDATE_UNBUILT;
        if (!sched->paused) {
            task_fault(sched, candidate->task, BUILD_FAULT_LIMIT + sched->limits.build_slots,
                       built->message);
        }
        return;
    }
    if (!candidate->for_audit) {
        running_mean(&candidate->task->build_ms, built->took_ms);
        candidate->task->spent_ms += built->took_ms / (double)sched->limits.build_slots;
    }
    if (built->kind == BUILT_READY) {
        take_artifact(sched, candidate, built);
    } else {
        take_refusal(sched, candidate, built);
    }
}
