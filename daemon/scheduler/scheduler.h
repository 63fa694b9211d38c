// Decides what to propose, compile, measure and record. Does no I/O and reads no clock.
//
// Jobs, tasks and workers go by the caller's ids, candidates and leases by the scheduler's. An
// event about one that is gone is ignored. A configuration is opaque text.
#pragma once

#include "base/map.h"
#include "schema/records/order.h"

enum {
    SCHEDULER_LEADERS = 8,        // The best trials that a task keeps at hand.
    SCHEDULER_DUPLICATES = 65536, // The launches whose results a task remembers.
};

// For a map of pointers by id. Null if there is none.
static inline void *find_by_id(const struct map *map, uint64_t id)
{
    const union map_value *value = map_find(map, &id, sizeof id);
    return value ? value->pointer : NULL;
}

struct scheduler_limits {
    size_t build_slots;
    uint64_t lease_ms; // How long a worker may stay silent.
};

struct job_start {
    int64_t priority;      // Higher goes first; equals share workers by time.
    uint64_t total_trials; // 0 for no limit, as is the next.
    uint64_t time_ms;
    uint64_t elapsed_ms;   // Before a restart.
    uint64_t ended_trials; // Of the tasks that ended before a restart.
};

// A trial that the store holds, or a configuration that is to be measured first.
struct known_trial {
    char *config;
    bool stored; // If so, the rest describes it.
    enum outcome_status status;
    double time_ns;
    char *metrics;
    double run_ms; // What each of its samples cost.
    bool confirmed;
    struct digest launch;
    char *incumbent;
    char *worker;        // As EVENT_POLL names it. Null if that is unknown.
    double memory_limit; // That worker's.
    bool failed_audit;
};

static inline double known_trial_cost(const struct known_trial *trial, struct objective objective)
{
    const struct outcome outcome = {.time_ns = trial->time_ns, .metrics = trial->metrics};
    return outcome_cost(&outcome, objective);
}

// What each sample cost to take, with its share of the checks.
static inline double outcome_sample_cost_ms(const struct outcome *outcome)
{
    return outcome->wall_ms / (double)(outcome->sample_count ? outcome->sample_count : 1);
}

struct known_trials {
    struct known_trial *items;
    size_t count;
};

struct task_start {
    uint64_t job;
    uint64_t index; // In its job, and the same each time that it is started.
    const char *device;
    double weight;
    uint64_t trials;        // 0 for no limit.
    bool learns;            // Its proposals depend on results, so few should be made ahead.
    const char *try_config; // The one that the task is to check, with no final. Null for a search.
    bool audits;
    struct objective objective; // Only a time has a cut-off, calibration runs and a pace.
    bool needs_reference_candidate; // It has no reference, so the first candidate that runs serves
                                    // as one.
    char *reference_candidate;      // The one that already does, or null.
    char *new_default; // If this one comes out wrong, it is the reference candidate that is.
                       // May be null.
    uint64_t counts[OUTCOME_STATUS_COUNT]; // Of the stored trials.
    struct known_trials queue;      // Measured first and in order: the default, and trials to redo.
    struct known_trials leaders;    // The best stored trials, best first.
    struct known_trials duplicates; // Stored trials whose results serve equal launches.
    struct known_trials failures;   // Stored ones that a worker reported.
    struct known_trials audited;    // Stored trials that have passed the audit.
    uint64_t audit_failures;        // How many of the wrong ones failed it.
    struct known_trial first_ok; // The default, as a rule. Its `config` is null if none is stored.
};

struct proposed {
    char *config;
    bool promising;
};

struct proposals {
    struct proposed *items;
    size_t count; // May be fewer than were asked for.
    bool exhausted;
    const char *converged; // Why more trials are unlikely to help, or null.
    double likely_gain;
};

enum built_kind {
    BUILT_READY,
    BUILT_FAILED,
    BUILT_INVALID,
    BUILT_FAULT,    // Of the surroundings.
    BUILT_HOPELESS, // Nothing of this task can be built.
    BUILT_OUTDATED, // The compiler has changed, so the task is to start again as another.
};

struct built {
    enum built_kind kind;
    struct digest launch;
    const char *message;
    double took_ms;
};

enum event_kind {
    EVENT_TICK,  // Due several times a second.
    EVENT_PAUSE, // Nothing new starts until EVENT_RESUME.
    EVENT_RESUME,
    EVENT_JOB_START,    // id, job
    EVENT_JOB_END,      // id. Its tasks end at once.
    EVENT_JOB_CANCEL,   // id. Its tasks end within seconds, once their best trials are audited.
    EVENT_JOB_GATHER,   // id, waiting: whether some of its tasks are about to start.
    EVENT_TASK_START,   // id, task
    EVENT_TASK_PREEMPT, // id. It ends at once, to be started again later.
    EVENT_PROPOSED,     // id of the task, proposals. Answers ACTION_ASK.
    EVENT_BUILT,        // id of the candidate, built. Answers ACTION_BUILD, even after a release.
    EVENT_POLL,         // id of the worker, device, worker. It is free for an order.
    EVENT_WITHDRAW,     // id. Its poll has been answered with no order.
    EVENT_HANG_UP,      // id. It may yet come back.
    EVENT_LEAVE,        // id
    EVENT_HEARTBEAT,    // id, lease, waiting
    EVENT_REPORT,       // id, lease, report
    EVENT_KIND_COUNT,
};

struct worker_traits {
    const char *name;
    bool is_lane;        // The other lanes of its device have the same name.
    double memory_limit; // For a candidate, in bytes. 0 if unknown.
};

struct event {
    enum event_kind kind;
    uint64_t id;
    const struct job_start *job;
    const struct task_start *task;
    const struct proposals *proposals;
    const struct built *built;
    const char *device;
    struct worker_traits worker;
    uint64_t lease;
    bool waiting;
    const struct report *report;
};

enum action_kind {
    ACTION_ASK,     // count
    ACTION_TELL,    // candidates[0], config, outcome, whose time is on one scale for all workers
    ACTION_DISCARD, // config
    ACTION_BUILD,   // candidates[0], config, for_audit, sanitized
    ACTION_RELEASE, // candidates[0]: drop its artifact, or cancel its build
    ACTION_REFERENCE_CANDIDATE, // candidates[0], config: its outputs are the reference from now on
    ACTION_ORDER,     // worker, lease, order_kind, candidates, count, and what follows them
    ACTION_RECORD,    // candidates[0], config, outcome, confirmed, failed_audit, incumbent, worker,
                      // progress
    ACTION_AUDITED,   // config, outcome.status, findings. A failure is then recorded too.
    ACTION_SETTLE,    // from_cost, winner_cost
    ACTION_NOTE,      // text, for the user
    ACTION_SET_ASIDE, // worker, text. All of its stored verdicts are to be measured again.
    ACTION_DOUBT_FAILURES, // worker: its stored failures are to be measured again.
    ACTION_TASK_END,       // ending, text (which a restart may lack). The task's last action.
    ACTION_KIND_COUNT,
};

enum ending {
    ENDING_DONE,
    ENDING_CANCELLED,
    ENDING_FAILED,
    ENDING_DOUBTED,   // The other candidates outvoted the reference candidate.
    ENDING_AGAIN,     // It is to be started again, from what the store holds.
    ENDING_OVERRULED, // By the new default. It is to be started again, from nothing.
};

static inline bool ending_restarts(enum ending ending)
{
    return ending == ENDING_AGAIN || ending == ENDING_OVERRULED;
}

struct task_progress {
    uint64_t counts[OUTCOME_STATUS_COUNT];
    char *best_config; // Null until a trial is ok.
    double best_cost;
};

struct action {
    enum action_kind kind;
    uint64_t task;
    uint64_t candidates[SCHEDULER_LEADERS];
    size_t count;
    char *config;
    bool for_audit;  // Build it together with all that its audit needs.
    bool sanitized;  // That includes the sanitized artifact.
    uint64_t worker; // 0 for a trial that reached none.
    uint64_t lease;
    enum order_kind order_kind;
    double incumbent_ns;
    bool promising;
    bool confirm_start;       // The worker is to send a heartbeat before it starts.
    uint64_t audit_budget_ms; // For an audit's checks beyond the essential ones.
    uint64_t final_limit_ms;  // The longest that a final may take. 0 for no limit.
    struct outcome outcome;
    double memory_limit; // Of the worker that saw a failure.
    bool confirmed;
    bool failed_audit;
    struct audit_findings findings;
    char *incumbent;
    struct task_progress progress;
    double from_cost;
    double winner_cost;
    enum ending ending;
    char *text;
};

struct scheduler;

// Equal limits, seed and events always produce equal actions. The seed keeps one server's leases
// apart from those of the server before it.
struct scheduler *scheduler_new(const struct scheduler_limits *limits, uint64_t seed);
void scheduler_free(struct scheduler *sched);

// Borrows `event`. `now_ms` must not decrease. A repeated result is ignored. A long gap between
// events counts as one second, so that a server that was frozen blames no worker for it.
void scheduler_handle(struct scheduler *sched, uint64_t now_ms, const struct event *event);

// Null once drained. An action lasts until the next scheduler_handle(), which must not come sooner.
const struct action *scheduler_next_action(struct scheduler *sched);

struct worker_view {
    uint64_t lease; // 0 if it has none.
    bool waiting;   // For its device.
    bool is_set_aside;
    bool unsteady; // Its calibration run has moved lately.
    double pace;   // 0 if unknown.
    uint64_t trials;
    uint64_t silent_ms;
};

// False unless the worker counts as present.
bool scheduler_view_worker(const struct scheduler *sched, uint64_t id, struct worker_view *out);

enum task_wait {
    TASK_NOT_WAITING,
    TASK_WAITS_FOR_WORKER,
    TASK_WAITS_FOR_DEVICE,
    TASK_WAITS_FOR_BUILD, // As far as can be told here: none of its workers has an order.
};

enum task_wait scheduler_task_wait(const struct scheduler *sched, uint64_t id);

// The time that counts against the job's budget: while it has a task with a worker.
uint64_t scheduler_job_elapsed_ms(const struct scheduler *sched, uint64_t id);

// True while that kind of device has a trial running or ready.
bool scheduler_device_wanted(const struct scheduler *sched, const char *device);

size_t scheduler_lease_count(const struct scheduler *sched);
