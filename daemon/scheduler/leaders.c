// A task's best trials. The lowest of many noisy times is biased low, so those near the best meet
// again in a final, on one worker.
#include <math.h>

#include "daemon/scheduler/state.h"

enum {
    MOST_FINALISTS = 6,
    MOST_FINALS = 10, // Attempts, where workers are lost or finalists fail.
};

static const double FINAL_MARGIN = 0.10;
static const double ROUGH_MARGIN = 0.25;
static const double BUSY_MARGIN = 0.4; // What a core loses while another thread shares it.
static const double QUICK_RUN_MS = 2;
static const double SLOW_FINAL =
    1.3; // A final that is this much slower than the trials is doubted.

static void remove_at(struct scheduler *sched, struct task *task, size_t at)
{
    candidate_release(sched, task->leaders[at].candidate);
    ARRAY_REMOVE(task->leaders, task->leader_count, at);
}

struct leader leader_from_store(struct scheduler *sched, struct task *task,
                                const struct known_trial *trial)
{
    struct candidate *candidate = candidate_new(sched, task, trial->config);
    candidate->launch = trial->launch;
    double cost = known_trial_cost(trial, task->objective);
    return (struct leader){candidate, cost, cost, trial->time_ns, trial->run_ms, .is_stored = true};
}

// Nothing may join behind a trial that was dropped, or it could come to lead in that one's place.
void leaders_add(struct scheduler *sched, struct task *task, struct leader leader)
{
    size_t at = task->leader_count;
    while (at > 0 && task->leaders[at - 1].scaled_cost > leader.scaled_cost) {
        at--;
    }
    if (at == SCHEDULER_LEADERS || leader.scaled_cost > task->dropped_cost) {
        task->dropped_cost = fmin(task->dropped_cost, leader.scaled_cost);
        return;
    }
    if (task->leader_count == SCHEDULER_LEADERS) {
        task->dropped_cost = task->leaders[SCHEDULER_LEADERS - 1].scaled_cost;
        remove_at(sched, task, SCHEDULER_LEADERS - 1);
    }
    memmove(&task->leaders[at + 1], &task->leaders[at],
            (task->leader_count++ - at) * sizeof leader);
    task->leaders[at] = leader;
    leader.candidate->holders++;
}

void leaders_remove(struct scheduler *sched, struct task *task, const char *config)
{
    for (size_t i = 0; i < task->leader_count; i++) {
        if (strcmp(task->leaders[i].candidate->config, config) == 0) {
            remove_at(sched, task, i);
            return;
        }
    }
}

// How far behind the best a leader may be, and still meet it. All of a quick trial can fall in one
// busy spell, and it adds little to a final.
static double margin_of(const struct task *task, size_t place)
{
    const struct leader *leader = &task->leaders[place];
    if (!task->objective.name && !leader->is_stored && !leader->settled &&
        leader->run_ms < QUICK_RUN_MS) {
        return BUSY_MARGIN;
    }
    return leader->rough ? ROUGH_MARGIN : place < MOST_FINALISTS ? FINAL_MARGIN : 0;
}

size_t leaders_in_contention(const struct task *task)
{
    if (task->leader_count == 0 || task->try_config || task->finals >= MOST_FINALS) {
        return 0;
    }
    double best_cost = task->leaders[0].scaled_cost;
    double bar = task->slow_final_ns > 0 ? task->slow_final_ns : best_cost;
    bool owed = false;
    size_t count = 0;
    for (size_t i = 0; i < task->leader_count; i++) {
        const struct leader *leader = &task->leaders[i];
        if (leader->scaled_cost <= fmax(best_cost + margin_of(task, i) * fabs(best_cost), bar)) {
            count = i + 1;
            owed = owed || !leader->settled;
        }
    }
    return owed ? count : 0;
}

// Puts the finalists that held up in the leaders' place. False if none did.
static bool replace_leaders(struct scheduler *sched, const struct lease *lease,
                            const struct report *report)
{
    struct task *task = lease->task;
    bool any = false;
    for (size_t i = 0; i < lease->count; i++) {
        leaders_remove(sched, task, lease->candidates[i]->config);
        any = any || task_admits(task, &report->outcomes[i]);
    }
    while (any && task->leader_count > 0) {
        remove_at(sched, task, 0);
    }
    task->dropped_cost = any ? INFINITY : task->dropped_cost;
    for (size_t i = 0; i < lease->count; i++) {
        const struct outcome *outcome = &report->outcomes[i];
        double cost = outcome_cost(outcome, task->objective);
        if (task_admits(task, outcome)) {
            leaders_add(sched, task,
                        (struct leader){lease->candidates[i], cost, cost, outcome->time_ns,
                                        .settled = true});
        }
    }
    return any;
}

// The final's best time, if it lets the best trial down. Else 0, as it is if a finalist failed.
static double find_slow_final(const struct worker_state *worker, const struct report *report)
{
    const struct task *task = worker->lease.task;
    double lowest_ns = INFINITY;
    for (size_t i = 0; i < report->outcome_count; i++) {
        bool held = report->outcomes[i].status == OUTCOME_OK;
        lowest_ns = fmin(lowest_ns, held ? report->outcomes[i].time_ns : 0);
    }
    lowest_ns /= task->calibration_count > 1 ? pace_of(task, worker->id) : 1;
    return !task->objective.name && lowest_ns > SLOW_FINAL * worker->lease.calibration_ns
               ? lowest_ns
               : 0;
}

// Either the machine was busy or the best trial was lucky. So the final is held once more, with
// every leader that may then be better. False if this final stands.
static bool replay_slow_final(struct scheduler *sched, struct worker_state *worker,
                              const struct report *report)
{
    struct task *task = worker->lease.task;
    double slow_final_ns = find_slow_final(worker, report);
    if (slow_final_ns > 0 && task->slow_final_ns <= 0) {
        task->slow_final_ns = slow_final_ns;
        return true;
    }
    if (slow_final_ns > 0) {
        emit(sched, ACTION_NOTE, task)->note =
            "warning: the best candidates were much slower when timed again, so the winner and its "
            "time are uncertain. If the machine was busy, run again with --fresh once it is quiet";
    }
    return false;
}

void leaders_take_final(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report)
{
    const struct lease *lease = &worker->lease;
    struct task *task = lease->task;
    task->finals++;
    if (replay_slow_final(sched, worker, report)) {
        return;
    }
    task->winner_failed |= report->outcomes[0].status != OUTCOME_OK;
    bool decided = replace_leaders(sched, lease, report);
    const char *pruned = decided ? pruned_win_tie(sched, task) : NULL;
    for (size_t i = 0; i < lease->count; i++) {
        const struct trial_result result = {
            .outcome = &report->outcomes[i],
            .worker = worker->id,
            .pace = 1,
            .incumbent = decided ? task->leaders[0].candidate->config : NULL,
            .confirmed = report->outcomes[i].status == OUTCOME_OK,
        };
        result_revise(sched, lease->candidates[i], &result);
    }
    if (decided) {
        emit(sched, ACTION_SETTLE, task)->settle = (struct settle_action){
            task->lowest_cost, task->leaders[0].scaled_cost, action_text(sched, pruned)};
    }
}

bool leaders_include(const struct task *task, const struct candidate *candidate)
{
    for (size_t i = 0; i < task->leader_count; i++) {
        if (task->leaders[i].candidate == candidate) {
            return true;
        }
    }
    return false;
}

// A final that is out will judge it.
void leaders_take_failure(struct scheduler *sched, const struct worker_state *worker,
                          const struct outcome *outcome)
{
    struct task *task = worker->lease.task;
    const struct candidate *failed = worker->lease.candidates[0];
    bool stands = leaders_include(task, failed);
    for (size_t i = 0; i < sched->worker_count; i++) {
        const struct lease *lease = &sched->workers[i]->lease;
        stands &= lease->task != task || lease->kind != ORDER_FINAL;
    }
    if (stands) {
        task->winner_failed = true;
        result_revise(sched, failed, &(struct trial_result){outcome, worker->id, .pace = 1});
    }
}
