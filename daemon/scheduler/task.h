// Jobs and their tasks: what each needs next, and when it ends.
#pragma once

#include "base/heap.h"
#include "daemon/scheduler/leaders.h"
#include "daemon/scheduler/trust.h"

// What is kept back from a job's search.
struct reserved_time {
    double finals_ms;
    double audits_ms;
};

enum need {
    NEED_WORKER,    // Oldest candidate first.
    NEED_COMPILER,  // The same.
    NEED_PROPOSALS, // Highest priority first.
    NEED_COUNT,
};

// A task's counts as of its last task_requeue(), or the sums of several tasks'.
struct job_totals {
    uint64_t trials;
    uint64_t promised;       // Those, and the new ones that are on their way.
    uint64_t ahead;          // Candidates that no worker has yet.
    uint64_t wanting_device; // Tasks with work that is running or ready.
    uint64_t leased_us;      // The likely cost of the running trials.
};

// A job's tasks on one kind of device.
struct pool_tasks {
    struct pool *pool;
    size_t task_count;
    struct heap queues[NEED_COUNT];
    struct job_totals totals;
    uint64_t last_asked; // The task that was, and for how many proposals in a row.
    size_t asked_in_a_row;
};

struct task {
    uint64_t id;
    struct pool_tasks *group;
    struct heap_node nodes[NEED_COUNT];
    struct job_totals totals;
    size_t place; // In its job's tasks.
    bool is_touched;
    struct job *job;
    uint64_t index;
    struct pool *pool;
    double weight;
    uint64_t trial_limit;
    bool learns;
    char *try_config;
    size_t other_shapes;
    double work_ratio;
    bool confirms;
    struct objective objective;
    struct metric_limits limits;
    struct map past_limits; // The configurations whose trials are ok, and cannot win.
    bool needs_reference_candidate;
    struct candidate *reference_candidate;
    char *new_default;
    bool overruled;

    struct candidate **pipeline; // Candidates on their way to a result, oldest first.
    size_t pipeline_count;
    size_t asked;   // Proposals on their way.
    bool ask_later; // The search waits for a result.
    bool exhausted;
    double likely_gain;
    char *pruned; // With the next, as in the latest proposals.
    double pruned_cost;
    bool is_pruned_weighed;  // It has been put first among the leaders, if it deserved that.
    bool pruned_needs_final; // It was behind, so only a final can leave it there.
    double build_ms;         // Running means.
    double run_ms;
    double spread;   // Of ok trials' samples.
    double spent_ms; // About how long it has taken so far.

    uint64_t counts[OUTCOME_STATUS_COUNT];
    uint64_t new_trials; // In this run, and not measured before.
    uint64_t dissenters;
    uint64_t unchecked; // Slow trials that were cut off before they had outputs.
    char *first_failure;
    struct leader leaders[SCHEDULER_LEADERS];
    size_t leader_count;
    double dropped_cost;   // The best scaled cost of the ok trials that are not among the leaders.
    double lowest_cost;    // Of all ok trials, as measured.
    struct map duplicates; // Launch digest -> struct duplicate.
    struct calibration *calibrations;
    size_t calibration_count;
    struct audits audits;
    struct trust trust;
    struct reserved_time reserved;

    size_t checks;        // Calibration runs, finals and audits that are out.
    unsigned finals;      // How many were held or lost.
    double slow_final_ns; // The best time in a final that was thrown out, or 0.
    unsigned faults;      // In a row.
    uint64_t rest_until;
    bool winner_failed; // The best trial failed in the final.
    bool must_restart;  // A failed audit has made its leaders or its slow trials out of date.
    bool drift_noted;
    char *stop_reason; // Once set, nothing more is proposed.
    bool out_of_time;
    char *failure; // Once set, the task ends.
};

struct job {
    uint64_t id;
    struct job_start start; // Its elapsed_ms and ended_trials run on.
    double used_ms;         // Of workers' time, counted from where other jobs stood at its start.
    bool is_gathering;      // Tasks that will share its budget have yet to start.
    bool is_cancelled;
    uint64_t flaky_failures; // That came and went on more than one worker.
    uint64_t cancelled_at;
    uint64_t audit_seen_at; // When an audit was last being built or run, once it is cancelled.
    struct reserved_time reserved;
    struct map restarting; // Index of a task that is to start again -> its part of ended_trials.
    bool is_spent;         // Its shared trials or its time for searching have run out.
    struct job_totals totals;
    size_t next_touched; // The place of the task whose turn it is at the next tick.
    struct pool_tasks **groups;
    size_t group_count;
    struct task **tasks;
    size_t task_count;
};

// jobs.c: the life of jobs and tasks.
struct job *job_find(const struct scheduler *sched, uint64_t id);
void on_job_start(struct scheduler *sched, const struct event *event);
void on_job_gather(struct scheduler *sched, const struct event *event);
void on_job_end(struct scheduler *sched, const struct event *event);
void on_task_start(struct scheduler *sched, const struct event *event);
void on_task_preempt(struct scheduler *sched, const struct event *event);
void jobs_spend(struct scheduler *sched, uint64_t passed_ms);
void task_end(struct scheduler *sched, struct task *task, enum ending ending, const char *text);
uint64_t task_trials(const struct task *task);

// Gives the task up, after several faults in a row, and rests it until then.
void task_fault(struct scheduler *sched, struct task *task, unsigned limit, const char *message);

// pruned.c: the pruned configuration wins a tie.
bool pruning_is_due(const struct task *task);
double pruning_tolerance(const struct task *task);
void pruned_take_lead(struct scheduler *sched, struct task *task);

// After a final. Gives its configuration if it has been put first, else null.
const char *pruned_win_tie(struct scheduler *sched, struct task *task);

// limits.c: a trial past a limit stays ok, and does not lead.
void limits_start(struct task *task, const struct known_trials *past_limits);
void limits_take_trial(struct task *task, const char *config, const struct outcome *outcome);
void limits_clear(struct task *task);
bool task_admits(const struct task *task, const struct outcome *outcome);
uint64_t task_admitted_trials(const struct task *task);

// For a task whose ok trials are all past a limit. To be freed.
NEVER_NULL char *limits_describe_miss(const struct task *task);

// groups.c: which tasks need what.
struct pool_tasks *group_find(const struct job *job, const struct pool *pool);
void group_add_task(struct task *task);
void group_remove_task(struct task *task);
struct job_totals task_totals(const struct task *task);
void task_requeue(const struct scheduler *sched, struct task *task);

// An event looks only at the tasks that are touched. Emitting an action touches its task, as does
// opening or closing a lease, and each tick touches some, in turn.
void task_touch(struct scheduler *sched, struct task *task);
void job_touch(struct scheduler *sched, const struct job *job);
void job_touch_some(struct scheduler *sched, struct job *job);

// Null once none is left.
struct task *take_touched_task(struct scheduler *sched);

// deadlines.c: what a job's time, or its cancellation, leaves room for.
void on_job_cancel(struct scheduler *sched, const struct event *event);
void task_watch_time(struct scheduler *sched, struct task *task);
void task_reserve_time(struct task *task, struct reserved_time wanted);
bool search_time_is_up(const struct job *job);
bool job_is_in_reserved_time(const struct job *job);
bool job_is_overdue(const struct scheduler *sched, const struct job *job);
bool cancelled_task_gives_up(struct scheduler *sched, const struct task *task);
double final_limit_ms(const struct task *task);

// How many of the leaders are to meet in a final. 0 if none is owed, or none fits.
size_t leaders_finalists(const struct task *task);

// verdict.c: when tasks stop, and how they end.
void verdicts_reach(struct scheduler *sched);

// Ends it now. A reference candidate that is being outvoted does not remain as the winner.
void task_cancel(struct scheduler *sched, struct task *task);

// How many more new trials may be started. The second ignores the job's shared budget.
uint64_t task_room(const struct task *task);
uint64_t task_own_room(const struct task *task);

// True once only the checks, the final and the audit remain.
bool task_is_closing(const struct task *task);

// supply.c and dispatch.c: what to start next.
void supply_candidates(struct scheduler *sched);
void dispatch_orders(struct scheduler *sched);
bool task_takes_proposals(const struct task *task);
double task_priority(const struct task *task);
struct candidate *next_to_build(const struct scheduler *sched, const struct task *task);

// The candidate that some worker may be able to run. Null if none can.
const struct candidate *next_to_run(const struct task *task);

// True if `a` has the better claim to a worker or a compiler.
bool job_precedes(const struct job *a, const struct job *b);
