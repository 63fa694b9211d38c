// Decides what to propose, compile, measure and record. Does no I/O and reads no clock.
//
// Jobs, tasks and workers go by the caller's ids, candidates and leases by the scheduler's. An
// event about one that is gone is ignored. A configuration is opaque text.
#pragma once

#include "base/map.h"
#include "daemon/scheduler/action.h"
#include "space/spec/metric_limits.h"

enum {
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
    size_t other_shapes; // That share its winner. Each has an audit of its own.

    // A reduced problem's task leaves time for the one that `confirms` its best on the real
    // problem, whose queue no budget cuts short, and whose audits are on the reduced one.
    double work_ratio; // Of the real problem to the reduced one. 0 for any other task.
    bool confirms;
    struct objective objective;     // Only a time has a cut-off, calibration runs and a pace.
    struct metric_limits limits;    // Borrowed until the task ends.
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
    struct known_trials past_limits; // Stored trials that are ok, and cannot win.
    uint64_t audit_failures;         // How many of the wrong ones failed it.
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
    char *pruned; // The best configuration, less the knobs that do not matter. May be null.
    double pruned_cost;
};

enum built_kind {
    BUILT_READY,
    BUILT_FAILED,
    BUILT_INVALID,
    BUILT_FAULT,    // Of the surroundings.
    BUILT_FATAL,    // Nothing of this task can be built.
    BUILT_OUTDATED, // The compiler has changed, so the task is to start again as another.
};

struct built {
    enum built_kind kind;
    struct digest launch;
    const char *message;
    double took_ms;
};

// Each names what its id is of, and the member of `struct event` that it sets.
enum event_kind {
    EVENT_TICK,  // Due several times a second.
    EVENT_PAUSE, // Nothing new starts until EVENT_RESUME.
    EVENT_RESUME,
    EVENT_JOB_START,    // A job; `job`.
    EVENT_JOB_END,      // A job. Its tasks end at once.
    EVENT_JOB_CANCEL,   // A job. Its tasks end within seconds, once their best trials are audited.
    EVENT_JOB_GATHER,   // A job; `is_gathering`: some of its tasks are about to start.
    EVENT_TASK_START,   // A task; `task`.
    EVENT_TASK_PREEMPT, // A task. It ends at once, to be started again later.
    EVENT_PROPOSED,     // A task; `proposals`. Answers ACTION_ASK.
    EVENT_BUILT,        // A candidate; `built`. Answers ACTION_BUILD, even after a release.
    EVENT_POLL,         // A worker; `worker`. It is free for an order.
    EVENT_WITHDRAW,     // A worker. Its poll has been answered with no order.
    EVENT_HANG_UP,      // A worker. It may yet come back.
    EVENT_LEAVE,        // A worker.
    EVENT_HEARTBEAT,    // A worker; `heartbeat`.
    EVENT_REPORT,       // A worker; `result`.
    EVENT_KIND_COUNT,
};

struct worker_traits {
    const char *device;
    const char *name;
    bool is_lane;        // The other lanes of its device have the same name.
    double memory_limit; // For a candidate, in bytes. 0 if unknown.
};

struct event {
    enum event_kind kind;
    uint64_t id;
    union {
        const struct job_start *job;
        bool is_gathering;
        const struct task_start *task;
        const struct proposals *proposals;
        const struct built *built;
        struct worker_traits worker;
        struct {
            uint64_t lease;
            bool waiting; // For its device.
        } heartbeat;
        struct {
            uint64_t lease;
            const struct report *report;
        } result;
    };
};

struct scheduler;

// Equal limits, seed and events always produce equal actions. The seed keeps one server's leases
// apart from those of the server before it.
struct scheduler *scheduler_new(const struct scheduler_limits *limits, uint64_t seed);
void scheduler_free(struct scheduler *sched);

// Borrows `event`. `now_ms` must not decrease. A repeated result is ignored. A long gap between
// events counts as one second, so that a server that was frozen blames no worker for it.
void scheduler_handle(struct scheduler *sched, uint64_t now_ms, const struct event *event);

// Null once drained. An action may borrow from the event, and lasts no longer than the next
// scheduler_handle(), which must not come sooner.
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
