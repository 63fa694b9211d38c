// A farm under a virtual clock: the real scheduler, with a simulated search, compiler, store,
// network and workers, all of which misbehave as the seed dictates.
#pragma once

#include "base/map.h"
#include "base/rng.h"
#include "daemon/scheduler/scheduler.h"

enum {
    WORLD_JOBS = 3,
    WORLD_TASKS = 2 * WORLD_JOBS,
    WORLD_WORKERS = 5,
    WORLD_CONFIGS = 40,
    WORLD_LEASE_MS = 3000,
};

// What a configuration really does.
enum {
    WORLD_METRICS_SIZE = 48
};

struct nature {
    enum built_kind built;
    enum outcome_status status;
    uint64_t extra_build_ms;
    double time_ns;
    size_t code; // Equal for duplicates.
    bool kills_worker;
    bool fails_audit;
    double flakiness;     // The chance that a run comes out wrong, on any worker.
    double busy_slowdown; // What a busy spell adds to its trial, and to no other run.
};

struct stored_trial {
    bool present;
    enum outcome_status status;
    double time_ns;
    char metrics[WORLD_METRICS_SIZE];
    double rank_cost;
    bool confirmed;
    bool audited; // It passed or, if it is wrong, failed.
    size_t incumbent;
    size_t worker; // WORLD_WORKERS for a duplicate or a failed build.
    bool suspect;
};

struct sim_task {
    size_t job;
    size_t size;
    uint64_t budget;
    bool is_score;         // Its objective is to maximise "gain", which is minus the time.
    bool is_quick;         // A report says that its runs cost next to nothing.
    bool learns;           // Its proposals depend on results, as those of odd tasks always do.
    uint64_t converges_at; // So many trials, or 0 for never.
    size_t other_shapes;
    double audit_failure_rate;
    struct nature natures[WORLD_CONFIGS];
    struct stored_trial written[WORLD_CONFIGS];   // As the scheduler believes.
    struct stored_trial committed[WORLD_CONFIGS]; // As a restart finds it.
    bool seen[WORLD_CONFIGS];                     // By the search.
    bool asking;
    bool ended;
    bool end_committed;
    uint64_t ended_at;
    unsigned runs[WORLD_CONFIGS]; // As trials.
    unsigned calibration_runs;
    unsigned audits;
    unsigned restarts;
    bool restarting;
    unsigned disturbed_finals; // So many more are slowed threefold.
    unsigned notes;
    enum ending ending;
};

struct sim_order {
    uint64_t lease;
    enum order_kind kind;
    size_t task;
    size_t configs[SCHEDULER_LEADERS];
    size_t count;
    double incumbent_ns;
    bool confirm_start;
    bool was_frozen; // So that it ends in a fault.
};

enum defect_kind {
    DEFECT_WRONG,
    DEFECT_CRASH,
    DEFECT_HANG,
    DEFECT_BAD_WORKLOAD,
    DEFECT_IN_AUDITS,
    DEFECT_KIND_COUNT,
};

// How a faulty worker spoils orders.
struct defect {
    enum defect_kind kind;
    double rate; // 0 for a sound worker.
    uint64_t from_ms;
};

struct sim_worker {
    uint64_t session; // 0 while it is dead.
    double pace;
    struct defect defect;
    uint64_t joins_at;
    uint64_t cut_off_until;
    uint64_t frozen_until;
    bool was_set_aside;
    bool is_lane;
    size_t last_task;
    unsigned task_changes; // From one order to the next.
    uint64_t call;         // The poll that it awaits an answer to, or 0.
    uint64_t parked;       // The poll that the server holds, or 0.
    bool measuring;
    struct sim_order order; // In hand, or finished and not yet acknowledged.
};

struct world;
struct happening;
typedef void happening_handler(struct world *world, const struct happening *happening);

struct happening {
    uint64_t at;
    happening_handler *handle;
    uint64_t server; // If set, it is void once that server is gone.
    size_t index;    // Of a worker or a task.
    uint64_t session;
    uint64_t number;
    struct sim_order order;
};

struct world {
    uint64_t seed;
    struct rng rng;
    uint64_t now;
    bool starts_late; // The first server takes up its tasks at its first tick, once workers have
                      // come.
    bool calm;        // Nothing dies or is cut off, and every order takes the same time.
    double mishap;    // The chance that a message is lost, and again that it is late or repeated.
    struct happening *agenda;
    size_t agenda_count;
    uint64_t last_number;

    uint64_t server; // How many have started.
    struct scheduler *scheduler;
    struct map artifacts; // Candidate -> its configuration, and whether it is built.
    struct job_start jobs[WORLD_JOBS];
    uint64_t cancelled_at[WORLD_JOBS]; // 0 unless it is to be.
    bool cancelled[WORLD_JOBS];
    struct sim_task tasks[WORLD_TASKS];
    struct sim_worker workers[WORLD_WORKERS];
    size_t worker_count;
    size_t build_slots; // 0 for a random number.
};

// Draws jobs, configurations and workers from the seed. They may be changed before it runs.
void world_create(struct world *world, uint64_t seed);

// Each of the first `busy` tasks has sound configurations 1% apart, the best being number `best`.
// It lasts until the test ends.
struct world *world_calm(uint64_t seed, size_t busy, size_t workers, size_t best);

// Runs until every task has ended, and fails the test if a promise is broken on the way.
void world_run(struct world *world);

void world_plan(struct world *world, uint64_t delay_ms, struct happening happening);
bool world_chance(struct world *world, double probability);

#define world_expect(world, holds) \
    ((holds) ? (void)0 : world_fail(world, #holds, __FILE__, __LINE__))
_Noreturn void world_fail(const struct world *world, const char *promise, const char *file,
                          int line);

// server_model.c
void server_model_start(struct world *world);
void server_model_stop(struct world *world);
void server_model_notify(struct world *world, const struct event *event);
void server_model_tick(struct world *world);

// The best ok trial, among the audited ones if so asked. WORLD_CONFIGS if there is none.
size_t stored_best(const struct stored_trial *trials, bool audited);
uint64_t stored_count(const struct stored_trial *trials);

// blame_model.c
// Spoils a report, as far as the worker's defect or the configurations' flakiness has it.
void blame_model_spoil(struct world *world, size_t worker, const struct sim_order *order,
                       struct report *report);

// True if this failure, which the configuration has not earned, may be recorded for now.
bool blame_model_excuses(const struct world *world, const struct action *action);
void blame_model_distrust(struct world *world, const struct action *action);

// resume_model.c: starts a task from what is committed.
void resume_task(struct world *world, size_t id);

// worker_model.c
void worker_model_start(struct world *world, const struct happening *happening);
void worker_model_freeze(struct world *world, size_t index, uint64_t ms);

// WORLD_WORKERS if no worker has ever had that session.
size_t worker_model_index(uint64_t session);
const char *worker_model_name(size_t index);
void worker_model_kill(struct world *world, size_t index);
void worker_model_send_order(struct world *world, uint64_t session, const struct sim_order *order);
