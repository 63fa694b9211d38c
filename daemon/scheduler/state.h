// What the scheduler's files share.
#pragma once

#include "base/heap.h"
#include "base/map.h"
#include "base/rng.h"
#include "base/text.h"
#include "daemon/scheduler/scheduler.h"
#include "daemon/scheduler/trust.h"

enum candidate_state {
    CANDIDATE_UNBUILT,
    CANDIDATE_BUILDING,
    CANDIDATE_READY,
    CANDIDATE_LEASED, // As a trial or an audit. Calibration runs and finalists stay ready.
};

// Held by its task's pipeline, leaders and reference candidate, and by leases.
struct candidate {
    uint64_t id;
    struct task *task;
    size_t holders;
    char *config;
    enum candidate_state state;
    struct digest launch;
    bool promising;
    bool for_audit;
    bool again; // It has a trial already, with the status `before`.
    enum outcome_status before;
    unsigned strikes;      // Workers lost while it ran.
    uint64_t struck_on;    // A hash of the last one's name.
    bool struck_elsewhere; // They did not all have one name.
};

struct leader {
    struct candidate *candidate;
    double scaled_cost; // Comparable among workers.
    double cost;        // As measured.
    double time_ns;
    double run_ms;  // What each of its samples cost.
    bool is_stored; // It is from before the task's start.
    bool rough;     // It ran once, which noise may have slowed.
    bool settled;   // It has met the best in a final, or was stored behind one that had.
};

struct audits {
    bool enabled;
    bool sanitized; // A worker has asked for the sanitized artifact.
    struct leader
        current; // A copy of the leader under audit, with a candidate of its own, or none.
    struct leader fallback; // The first ok trial, for when no time is left to find a better one.
    struct map verdicts;    // By configuration.
    uint64_t passes;
    uint64_t failures;
    double mean_ms; // Of a pass.
    double spent_ms;
};

// What is kept back from a job's search.
struct reserved_time {
    double finals_ms;
    double audits_ms;
};

// A trial that deserves another run if its worker turns out to have slowed down.
struct suspect {
    char *config;
    enum outcome_status status;
    double time_ns;
};

// How one worker measures one task.
struct calibration {
    uint64_t worker;
    double pace;     // Its times over the task's scale.
    double check_ms; // What its last calibration run cost.
    double since_ms; // Time spent on trials since then.
    struct suspect *suspects;
    size_t suspect_count;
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
    struct job_totals tally;
};

struct task {
    uint64_t id;
    struct pool_tasks *group;
    struct heap_node nodes[NEED_COUNT];
    struct job_totals tally;
    size_t place; // In its job's tasks.
    bool is_touched;
    struct job *job;
    uint64_t index;
    struct pool *pool;
    double weight;
    uint64_t trial_limit;
    bool learns;
    char *try_config;
    struct objective objective;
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
    double build_ms; // Running means.
    double run_ms;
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
    bool winner_fell;  // The best trial failed in the final.
    bool must_restart; // A failed audit has made its leaders or its slow trials out of date.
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
    struct job_totals tally;
    size_t next_touched; // The place of the task whose turn it is at the next tick.
    struct pool_tasks **groups;
    size_t group_count;
    struct task **tasks;
    size_t task_count;
};

struct lease {
    uint64_t id; // 0 for none.
    enum order_kind kind;
    struct task *task;
    struct candidate *candidates[SCHEDULER_LEADERS];
    size_t count;
    bool started;   // The worker has said so.
    bool is_repeat; // For a dispute.
    char *incumbent;
    double calibration_ns; // The scaled time that a calibration run or a final is held against.
};

struct worker_state {
    uint64_t id;
    struct worker_ref ref;
    bool is_lane;
    struct pool *pool;
    bool present;
    uint64_t set_aside_until; // 0 unless it is.
    unsigned times_set_aside;
    bool idle; // Its poll is parked.
    bool waiting;
    uint64_t joined_at;
    uint64_t seen_at;
    uint64_t deadline;
    struct lease lease;
    uint64_t lost_lease; // The trial that was taken from it, in case it comes back.
    uint64_t lost_candidate;
    bool lost_with_strike;
    unsigned faults; // In a row.
    uint64_t rest_until;
    uint64_t trials;
    double pace;
    uint64_t unsteady_until;
};

// The workers of one kind of device.
struct pool {
    char *device;
    size_t present;             // And not set aside.
    uint64_t arrivals;          // How often that has grown.
    struct worker_state **idle; // Longest idle first.
    size_t idle_count;
};

struct scheduler {
    struct scheduler_limits limits;
    uint64_t now;
    uint64_t outer_now;
    uint64_t last_id;
    struct rng rng;
    bool paused;
    size_t building;
    size_t leases;
    uint64_t results; // With the next, how often workers are lost by chance.
    uint64_t innocent_losses;
    struct job **jobs;
    size_t job_count;
    struct pool **pools;
    size_t pool_count;
    struct worker_state **workers;
    size_t worker_count;
    uint64_t *touched; // The tasks that may have changed since their last verdict.
    size_t touched_count;
    struct map tasks_by_id;
    struct map candidates_by_id;
    struct map workers_by_id;
    struct action *actions;
    size_t action_count;
    size_t actions_taken;
};

static inline bool worker_serves(const struct worker_state *worker)
{
    return worker->present && !worker->set_aside_until;
}

static inline void running_mean(double *mean, double sample)
{
    *mean = *mean > 0 ? *mean + (sample - *mean) / 4 : sample;
}

// scheduler.c. An action's address lasts until the next is emitted.
struct action *emit(struct scheduler *sched, enum action_kind kind, struct task *task);
struct pool *pool_of(struct scheduler *sched, const char *device);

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

// groups.c: which tasks need what.
struct pool_tasks *group_find(const struct job *job, const struct pool *pool);
void group_add_task(struct task *task);
void group_remove_task(struct task *task);
struct job_totals task_tally(const struct task *task);
void task_requeue(const struct scheduler *sched, struct task *task);

// An event looks only at the tasks that are touched. Emitting an action touches its task, as does
// opening or closing a lease, and each tick touches some, in turn.
void task_touch(struct scheduler *sched, struct task *task);
void job_touch(struct scheduler *sched, const struct job *job);
void job_touch_some(struct scheduler *sched, struct job *job);

// Null once none is left.
struct task *take_touched_task(struct scheduler *sched);

// candidates.c: the pipeline.
struct candidate *candidate_new(struct scheduler *sched, struct task *task, const char *config);
void candidate_release(struct scheduler *sched, struct candidate *candidate);
struct candidate *pipeline_add(struct scheduler *sched, struct task *task, const char *config);

// Counts from 0. Negative if it is not in its task's pipeline.
ptrdiff_t pipeline_place(const struct candidate *candidate);
void pipeline_drop(struct scheduler *sched, struct candidate *candidate);
void pipeline_requeue(struct candidate *candidate);
void on_proposed(struct scheduler *sched, const struct event *event);
void on_built(struct scheduler *sched, const struct event *event);

// results.c: recording trials.
struct trial_result {
    const struct outcome *outcome;
    uint64_t worker;
    double pace;
    const char *incumbent;
    bool confirmed;
    bool is_duplicate;
    bool failed_audit;
};

// Replaces an ok trial, and those of the configurations that had copied it.
void result_revise(struct scheduler *sched, const struct candidate *candidate,
                   const struct trial_result *result);
void trial_finish(struct scheduler *sched, struct candidate *candidate,
                  const struct trial_result *result);

// duplicates.c: equal launches are measured once.
void duplicates_remember(struct task *task, const struct known_trial *trial, const char *message);
void duplicates_resolve(struct scheduler *sched, struct task *task, const struct digest *launch);

// The ok configurations that may have copied this launch's trial. May be null.
const struct strings *duplicates_copies(const struct task *task, const struct digest *launch);

// The launch was ok, and has now failed.
void duplicates_take_failure(struct task *task, const struct digest *launch,
                             const struct trial_result *result);
void duplicates_clear(struct task *task);

// leaders.c: the best trials, and their final.
void leaders_add(struct scheduler *sched, struct task *task, struct leader leader);
void leaders_remove(struct scheduler *sched, struct task *task, const char *config);

// Its candidate is new, and is to be released.
struct leader leader_from_store(struct scheduler *sched, struct task *task,
                                const struct known_trial *trial);

// How many of the leaders are owed a final, if time allows. 0 if none is.
size_t leaders_in_contention(const struct task *task);
void leaders_take_final(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report);
bool leaders_include(const struct task *task, const struct candidate *candidate);

// The leader that the worker ran as a calibration run has failed, and not through the worker's
// fault.
void leaders_take_failure(struct scheduler *sched, const struct worker_state *worker,
                          const struct outcome *outcome);

// audits.c: which trials are audited, and when.
void audits_start(struct scheduler *sched, struct task *task, const struct task_start *start);
void audits_clear(struct scheduler *sched, struct task *task);
void audits_take_first_ok(struct task *task, struct leader leader);
void audits_take_failure(struct scheduler *sched, struct task *task, const char *config,
                         bool of_audit);
void audits_take_report(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report);
void audits_build_sanitized(struct candidate *candidate);
void audits_take_loss(struct candidate *candidate);
bool audit_passed(const struct task *task, const char *config);
bool audit_failed(const struct task *task, const char *config);
uint64_t audit_budget_ms(const struct task *task);
double audit_expected_ms(const struct task *task);

// Starts an audit if one is due. True while the task cannot end for want of one.
bool audits_plan(struct scheduler *sched, struct task *task);

// True once no time is left to replace leaders that failed, and an audited trial or the fallback
// must do.
bool audits_settle_for_less(const struct scheduler *sched, const struct task *task);

// The leader that trials race: an audited one, once any has failed. May be null.
const struct leader *audits_incumbent(const struct task *task);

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

// pace.c: times that compare among workers.
double pace_of(const struct task *task, uint64_t worker);
bool pace_check_due(const struct task *task, uint64_t worker);
bool pace_checks_owed(const struct scheduler *sched, const struct task *task);
void pace_take_trial(struct task *task, uint64_t worker, const struct candidate *candidate,
                     const struct outcome *outcome);
void pace_take_calibration_run(struct scheduler *sched, struct worker_state *worker,
                               const struct outcome *outcome);
void pace_clear(struct task *task);

// workers.c: who is there.
void on_poll(struct scheduler *sched, const struct event *event);
void on_withdraw(struct scheduler *sched, const struct event *event);
void on_hang_up(struct scheduler *sched, const struct event *event);
void on_leave(struct scheduler *sched, const struct event *event);
void on_heartbeat(struct scheduler *sched, const struct event *event);
void on_report(struct scheduler *sched, const struct event *event);
void workers_expire(struct scheduler *sched);
void worker_set_idle(struct worker_state *worker, bool idle);
void worker_set_state(struct worker_state *worker, bool present, uint64_t set_aside_until);

// leases.c: work that is out.
void lease_open(struct scheduler *sched, struct worker_state *worker, struct lease lease);

// Puts an unfinished trial back in line, and blames nobody.
void lease_close(struct scheduler *sched, struct worker_state *worker);
void lease_lose(struct scheduler *sched, struct worker_state *worker);
void lease_regain(struct scheduler *sched, struct worker_state *worker, uint64_t lease);
double report_wall_ms(const struct report *report);
void lease_report(struct scheduler *sched, struct worker_state *worker,
                  const struct report *report);

// All but the one on `spared`, which may be null.
void leases_close_for(struct scheduler *sched, const struct task *task,
                      const struct candidate *spared);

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
