// What this folder's files share: a running task's problem, search, builder and artifacts.
#pragma once

#include <sys/queue.h>

#include "daemon/tasks/tasks.h"
#include "results/lookup/history.h"
#include "search/search.h"

// Something that the search is to learn before its next proposals.
struct observation {
    enum {
        OBSERVATION_RESULT,
        OBSERVATION_DISCARD,
        OBSERVATION_HINT,
    } kind;
    char *config;
    enum outcome_status status;
    double cost;
    double excess; // From limits_excess().
    uint64_t source;
    struct expense expense;
};

struct observations {
    struct observation *items;
    size_t count;
};

// A candidate that is being built, or has been.
struct artifact {
    struct task_run *task;
    uint64_t candidate;
    char *config;
    atomic_bool released;
    bool building;
    bool served;
    struct build build;
    struct launch launch;
    struct audit_build *audit;   // Null unless it is built for an audit.
    struct cores_seat *seat;     // While it is being built. May be null.
    struct artifact *next_shape; // The same candidate's, for the task's `next_shape`.
    bool is_fatal;               // Nothing of its task can be built.
};

TAILQ_HEAD(task_list, task_run);

struct tasks {
    struct services *services;
    struct roster *roster;
    const struct uploads *uploads;
    struct map by_id;
    uint64_t last_id;
    struct map queues;              // By kind of device.
    struct map claims;              // By what identifies a task in the store.
    struct task_list claim_retries; // Tasks that another process holds.
    struct history_index history;   // For the store's thread alone.
};

struct task_run {
    struct tasks *tasks;
    struct services *services;
    const struct task_settings *settings;
    size_t index;
    uint64_t id; // In the scheduler.
    size_t holders;
    const struct loaded_spec *source;
    const struct spec_shape *shape;
    struct device device;
    char *kind;

    enum {
        STAGE_WHOLE,
        STAGE_REDUCED,    // It searches on the reduced problem, and audits nothing.
        STAGE_CONFIRMING, // It measures a few on the real one, and audits on the reduced one.
    } stage;
    bool owes_fresh;      // The stage after the reduced one is to start a fresh task too.
    int64_t reduced_id;   // In the store, of the task whose best it confirms.
    char *reduced_ending; // Why that one stopped.
    char *first_start;    // The first configuration of the start list, or null.

    // Set while it is being prepared, and only read afterwards.
    struct problem *problem;
    struct problem *reduced_problem; // Null unless it is confirming.
    char *compiler;
    uint32_t *default_config;
    char *try_config;  // Null unless it is a try.
    char *audit_terms; // Empty if it has no audits.
    double space_size;
    int64_t store_id;
    bool fresh;
    struct task_start start; // What the store holds of it, until it is in the scheduler.
    char *history;           // What its search drew on, for the user. May be null.

    enum {
        TASK_QUEUED,
        TASK_PREPARING,
        TASK_WAITING, // For another run of the same task.
        TASK_SCHEDULED,
        TASK_ENDING,
    } phase;
    struct task_group *group;
    struct task_claim *claim;    // Null unless it holds one, or waits for one.
    TAILQ_ENTRY(task_run) place; // While it is queued or waiting.
    bool is_active;              // It counts against its queue's limit.
    bool is_cancelled;
    bool claimed; // In the store.
    bool has_waited;
    char *stop_reason; // With the next, what its status gets once it has ended.
    char *error;
    enum error_kind error_kind;

    struct search *search; // Used by one piece of work at a time.
    struct observations observations;

    uv_mutex_t builder_lock;
    struct builder *builder; // Made by the first build.
    uv_mutex_t helpers_lock;
    bool has_helpers;
    char *folder;
    struct map artifacts; // By candidate.
    struct workload workload;
    bool workload_ready;
    struct digest *served; // The files that it serves, apart from artifacts.
    size_t served_count;

    // For a shared winner. It has only what builds and orders need, and is in no queue or store.
    struct task_run *next_shape;
};

static inline bool settings_go_before(const struct task_settings *a, const struct task_settings *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->job < b->job;
}

static inline struct artifact *artifact_find(const struct task_run *task, uint64_t candidate)
{
    return find_by_id(&task->artifacts, candidate);
}

// A try is measured and audited whatever its metrics.
static inline struct metric_limits task_limits(const struct task_run *task)
{
    return spec_limits(task->try_config ? NULL : task->source->spec, &task->shape->shape);
}

// Where no run is cut off, a slow one costs as a slow build does.
static inline struct expense task_expense(const struct task_run *task, double build_ms,
                                          double run_ms)
{
    return spec_has_trade_offs(task->source->spec) ? (struct expense){build_ms + run_ms, 0}
                                                   : (struct expense){build_ms, run_ms};
}

// False if it measures only what is queued at its start.
static inline bool task_searches(const struct task_run *task)
{
    return !task->settings->try_words && task->stage != STAGE_CONFIRMING;
}

static inline bool task_takes_hints(const struct task_run *task)
{
    return task->settings->strategy->hint && !task->settings->no_history &&
           task->stage != STAGE_CONFIRMING;
}

// report.c: what the observer is told.
struct task_status *task_run_status(const struct task_run *task);
void task_report(const struct task_run *task, enum task_change change);
bool task_note(const struct task_run *task, const char *format, ...) PRINTF_LIKE(2);

// Puts the best so far, which may be null, in the status.
void task_show_best(struct task_run *task, const char *config, double cost);

// A configuration as `tune try` takes it, to be freed.
char *task_config_words(const struct task_run *task, const char *json);

// A copy with the spec's secrets hidden, for text that may quote what its programs printed.
char *task_mask(const struct task_run *task, const char *text);

// task_run.c: its life.
void task_run_release(struct task_run *task);

// Ends it once all of its trials are committed. `error` is null unless it failed. With no
// `reason`, it then starts again.
void task_run_end(struct task_run *task, const char *reason, const char *error);

// Whatever reads its files or runs its programs goes through this. Safe on any thread.
bool task_call_confined(const struct task_run *task, bool (*work)(void *context, struct error *err),
                        void *context, struct error *err);

// shared_shapes.c: the further shapes of a task whose winner is shared. The first is on any thread.
bool task_add_shared_shapes(struct task_run *task, struct error *err);
double task_flops(const struct task_run *task);

// Equal for candidates that would measure the same thing. False if it is not built for every shape.
bool artifact_identify(const struct artifact *artifact, struct digest *out);

// queue.c: which are active.
void task_queue_add(struct task_run *task);
void task_queue_move_to_front(struct task_run *task);
void task_queue_remove(struct task_run *task);
void task_queue_forget(const struct task_run *task);
void task_set_active(struct task_run *task, bool is_active);

// Only a few of a job's problems are made at once: the store and searches share those threads.
void task_set_making_problem(struct task_run *task, bool is_making);

// prepare.c: from a spec to its row in the store, and then to the scheduler.
void task_prepare(struct task_run *task);
void task_load(struct task_run *task);

// stages.c: reduced problems. The first is null unless the task works with one.
const struct reduction *task_reduction(const struct task_run *task);

// What its candidates run on.
const struct shape *task_shape(const struct task_run *task);

// For a task that is new, and for one that takes the place of another.
void stage_begin(struct task_run *task);
void stage_carry_over(const struct task_run *task, struct task_run *again);

// True if its end is only that of a stage.
bool stage_has_next(const struct task_run *task);

// On the store's thread: queues the best of the reduced problem.
bool stage_queue_best(struct task_run *task, struct store *store, struct error *err);

// claim.c: whose turn it is. If the first is false, the task is prepared once its turn comes.
bool task_claim_request(struct task_run *task);

// Has the holder of this task's claim give way, if a more urgent job is waiting for it.
void task_claim_preempt(const struct task_run *task);
void task_claim_retry_later(struct task_run *task);

// For a task that is waiting, and for one that has ended.
void task_claim_withdraw(struct task_run *task);
void task_claim_release(const struct task_run *task);

// siblings.c: which tasks of a spec learn from each other.
void siblings_join(struct task_run *task);
void siblings_leave(const struct task_run *task);
void siblings_teach(const struct task_run *task, struct observation observation);

// resume.c and history.c, on the store's thread: each teaches the search what is stored.
bool task_resume(struct task_run *task, struct store *store, struct error *err);
void task_start_clear(struct task_start *start);
bool task_recall_history(struct task_run *task, struct store *store, struct error *err);

// search.c
void act_ask(struct task_run *task, const struct action *action);
void act_tell(struct task_run *task, const struct tell_action *tell);
void act_discard(struct task_run *task, const char *config);
void task_teach(struct task_run *task, struct observation observation);
void observations_clear(struct observations *observations);

// build.c
void act_build(struct task_run *task, const struct build_action *action);
void act_release(struct task_run *task, uint64_t candidate);

// order.c. Once the builder exists, the first completes the workload and serves its files.
bool task_make_workload(struct task_run *task, struct error *err);
void act_reference_candidate(struct task_run *task, struct candidate_ref candidate);
void act_order(struct task_run *task, const struct order_action *action);

// record.c
void act_record(struct task_run *task, const struct record_action *action);
void act_audited(struct task_run *task, const struct audited_action *action);
void act_settle(struct task_run *task, struct settle_action settle);
void act_distrust(struct task_run *task, const struct distrust_action *action);
void act_note(struct task_run *task, const char *text);
void act_end(struct task_run *task, struct end_action end);

// Stores which configuration serves as the reference, and whether it has been outvoted.
void task_record_judgement(struct task_run *task, const char *reference_candidate, bool doubted);
