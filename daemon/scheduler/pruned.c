// A search over many flags ends by dropping those that do not matter. What is left of the best
// configuration goes into the final, and wins unless it is clearly behind.
#include <math.h>

#include "daemon/scheduler/state.h"

static const double SEARCH_SHARE = 0.75; // Of a budget.

// Fractions of the best time. It is the least of many, so a trial that is as good may seem several
// spreads behind it.
static const double LEAST_TIE = 0.02;
static const double MOST_TIE = 0.05;
static const double TRIAL_SPREADS = 2;
static const double MOST_TOLERANCE = 0.1;

static bool is_late(uint64_t used, uint64_t budget)
{
    return budget && (double)used >= SEARCH_SHARE * (double)budget;
}

bool pruning_is_due(const struct task *task)
{
    const struct job *job = task->job;
    double closing_ms = job->reserved.finals_ms + job->reserved.audits_ms;
    return is_late(task_trials(task), task->trial_limit) ||
           is_late(job->start.ended_trials + job->totals.trials, job->start.total_trials) ||
           is_late(job->start.elapsed_ms + (uint64_t)(SEARCH_SHARE * closing_ms),
                   job->start.time_ms);
}

// Only a time is taken to be noisy.
double pruning_tolerance(const struct task *task)
{
    return task->objective.name
               ? 0
               : fmin(fmax(TRIAL_SPREADS * task->spread, LEAST_TIE), MOST_TOLERANCE);
}

static bool is_within(const struct task *task, double cost, double tolerance)
{
    double best = task->leaders[0].scaled_cost;
    return cost <= best + tolerance * fabs(best);
}

static bool ties(const struct task *task, double cost)
{
    return is_within(task, cost,
                     task->objective.name ? 0 : fmin(fmax(task->spread, LEAST_TIE), MOST_TIE));
}

static const struct leader *find_pruned(const struct task *task)
{
    for (size_t i = 0; task->pruned && i < task->leader_count; i++) {
        if (leader_is_of(&task->leaders[i], task->pruned)) {
            return &task->leaders[i];
        }
    }
    return NULL;
}

// Takes over a hold on the leader's candidate.
static void put_first(struct scheduler *sched, struct task *task, struct leader leader)
{
    leader.scaled_cost = nextafter(task->leaders[0].scaled_cost, -INFINITY);
    leaders_remove(sched, task, leader.candidate->config);
    leaders_add(sched, task, leader);
    candidate_release(sched, leader.candidate);
}

// If it ties already, the store is told at once, since there may be no time for a final.
static void weigh(struct scheduler *sched, struct task *task)
{
    const struct leader *known = find_pruned(task);
    bool is_tie = ties(task, task->pruned_cost);
    bool is_near = is_within(task, task->pruned_cost, task->objective.name ? 0 : MOST_TOLERANCE);
    if (known == &task->leaders[0] || !is_near || audit_failed(task, task->pruned)) {
        return;
    }
    struct leader leader = known ? *known : task->leaders[0];
    if (known) {
        leader.candidate->holders++;
    } else {
        leader.candidate = candidate_new(sched, task, task->pruned);
        leader.cost = task->pruned_cost;
    }
    leader.settled &= known && is_tie;
    put_first(sched, task, leader);
    task->pruned_needs_final = !is_tie;
    if (is_tie) {
        double rank = nextafter(task->lowest_cost, -INFINITY);
        emit(sched, ACTION_SETTLE, task)->settle =
            (struct settle_action){task->lowest_cost, rank, action_text(sched, task->pruned)};
    }
}

void pruned_take_lead(struct scheduler *sched, struct task *task)
{
    if (task->pruned && !task->is_pruned_weighed && task->leader_count > 0) {
        task->is_pruned_weighed = true;
        weigh(sched, task);
    }
    if (task->pruned_needs_final && task->checks == 0 && leaders_finalists(task) < 2) {
        task->pruned_needs_final = false;
        leaders_remove(sched, task, task->pruned);
    }
}

const char *pruned_win_tie(struct scheduler *sched, struct task *task)
{
    const struct leader *pruned = find_pruned(task);
    task->pruned_needs_final = false;
    if (!pruned ||
        !(ties(task, pruned->scaled_cost) ||
          digest_equal(&pruned->candidate->launch, &task->leaders[0].candidate->launch))) {
        return NULL;
    }
    pruned->candidate->holders++;
    put_first(sched, task, *pruned);
    return task->pruned;
}
