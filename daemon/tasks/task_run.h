// One running task: its problem, its search, its builder and its candidates' artifacts.
#pragma once

#include "daemon/jobs/job_run.h"
#include "search/search.h"
#include "search/strategy.h"
#include "toolchain/toolchain.h"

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
    struct audit_build *audit; // Null unless it is built for an audit.
    struct error *hopeless;    // Why nothing of its task can be built, or null.
};

struct task_run {
    struct server *server;
    struct job_run *job;
    size_t index; // In the job.
    uint64_t id;  // In the scheduler.
    size_t holders;
    const struct job_spec *source;
    const struct spec_shape *shape;
    struct device device;
    char *kind;

    // Set while it is being prepared, and only read afterwards.
    struct problem *problem;
    char *compiler;
    uint32_t *default_config;
    char *try_config;  // Null unless the job is a try.
    char *audit_terms; // Empty if it has no audits.
    double space_size;
    int64_t store_id;
    bool fresh;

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
    bool is_restart;
    bool claimed; // In the store.
    bool has_waited;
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
    struct digest *served; // What it has put on the served files, apart from artifacts.
    size_t served_count;
};

// task_run.c: its life.
struct task_run *task_run_new(struct job_run *job, size_t index, const struct spec_shape *shape,
                              const struct device *device);
void task_run_hold(struct task_run *task);
void task_run_release(struct task_run *task);
struct task_status *task_run_status(const struct task_run *task);

// Ends it once all of its trials are committed. `error` is null unless it failed. With no
// `reason`, it then starts again.
void task_run_end(struct task_run *task, const char *reason, const char *error);
void task_run_give_up_waiting(struct task_run *task);

// What holds it up, to be freed, or null. `task` is null until a worker of its kind has come.
char *task_run_waits_for(const struct task_run *task, const char *kind);

static inline bool task_run_takes_hints(const struct task_run *task)
{
    return task->job->strategy->hint && !task->job->request.no_history;
}

// task_queue.c: which are active. A task that restarts goes ahead of its job's others.
void task_queue_add(struct task_run *task);
void task_queue_remove(struct task_run *task);
void task_set_active(struct task_run *task, bool is_active);

// Only a few of a job's tasks are posed at once, since the store and searches share those threads.
void task_set_posing(struct task_run *task, bool is_posing);

// True if it is being prepared, or soon will be.
bool task_is_starting(const struct task_run *task);

// Prepares the queued tasks for which that kind of device now has room.
void task_queue_advance(struct server *server, const char *kind);
void task_queues_clear(struct server *server);

// task_prepare.c: from a spec to its row in the store, and then to the scheduler.
void task_prepare(struct task_run *task);
void task_load(struct task_run *task);

// task_claim.c: whose turn it is. If the first is false, the task is prepared once its turn comes.
bool task_claim_request(struct task_run *task);

// Has the holder of this task's claim give way, if a more urgent job is waiting for it.
void task_claim_preempt(const struct task_run *task);
void task_claim_retry_later(struct task_run *task);
void task_claims_retry(struct server *server);

// For a task that is waiting, and for one that has ended.
void task_claim_withdraw(struct task_run *task);
void task_claim_release(const struct task_run *task);

// task_siblings.c: which tasks of a spec learn from each other. The plan may be made on any thread.
void siblings_plan(struct job_spec *source);
void siblings_clear(struct job_spec *source);
void siblings_join(struct task_run *task);
void siblings_leave(const struct task_run *task);
void siblings_teach(const struct task_run *task, struct observation observation);

// task_resume.c and task_history.c, on the store's thread: each teaches the search what is stored.
struct resumption {
    struct task_start start;
    char *reference_candidate;
    char *new_default;
    char *history; // What it drew on, for the user. May be null.
};

bool task_resume(struct task_run *task, struct store *store, struct resumption *out,
                 struct error *err);
void resumption_clear(struct resumption *resumption);
bool task_recall_history(struct task_run *task, struct store *store, char **summary,
                         struct error *err);

// The scheduler's actions: task_search.c, task_build.c, task_order.c and task_record.c.
void act_ask(struct task_run *task, const struct action *action);
void act_tell(struct task_run *task, const struct action *action);
void act_discard(struct task_run *task, const struct action *action);
void task_teach(struct task_run *task, struct observation observation);
void observations_clear(struct observations *observations);

void act_build(struct task_run *task, const struct action *action);
void act_release(struct task_run *task, const struct action *action);
struct artifact *artifact_find(const struct task_run *task, uint64_t candidate);

// Once the builder exists: completes the workload, and serves the files that it names.
bool task_make_workload(struct task_run *task, struct error *err);
void act_reference_candidate(struct task_run *task, const struct action *action);
void act_order(struct task_run *task, const struct action *action);

void act_record(struct task_run *task, const struct action *action);
void act_audited(struct task_run *task, const struct action *action);
void act_settle(struct task_run *task, const struct action *action);
void act_end(struct task_run *task, const struct action *action);

// Stores which configuration serves as the reference, and whether it has been outvoted.
void task_record_judgement(struct task_run *task, const char *reference_candidate, bool doubted);

// Puts the best so far, which may be null, in the status.
void task_show_best(struct task_run *task, const char *config, double cost);

// A configuration as `tune try` takes it, to be freed.
char *task_config_words(const struct task_run *task, const char *json);
