// Runs tasks: each tunes one spec on one shape and one kind of device. A task is handed what it
// needs, and reports to an observer.
#pragma once

#include "daemon/roster/roster.h"
#include "daemon/services/uploads.h"
#include "search/strategy.h"
#include "space/spec/reduced.h"
#include "toolchain/toolchain.h"

struct tasks;
struct task_run;

// A spec with its chosen shapes, and what its tasks share.
struct loaded_spec {
    struct spec *spec;
    struct spec_manifest manifest;
    struct spec_shape *shapes;
    size_t shape_count;
    bool is_shared; // The one shape stands for all of the spec's, which share a winner.
    struct sibling_shape *siblings; // One for each shape.
    struct reduction *reductions;   // The same.
    struct build_cache *cache;      // Null unless it has several shapes.
};

// On any thread. `out` starts as {0}, and is to be cleared even after a failure.
bool loaded_spec_read(struct loaded_spec *out, const char *path, const struct strings *shapes,
                      struct error *err);
void loaded_spec_clear(struct loaded_spec *source);

enum task_change {
    TASK_OPENED,       // It has its id in the store.
    TASK_OPENED_FRESH, // The same, but opening it again would start yet another.
    TASK_STARTING,     // It is about to enter the scheduler, which must then know its job.
    TASK_RECORDED,     // A trial is committed.
    TASK_IMPROVED,     // The same, and that trial is the best so far.
};

// Each is called on the loop. `index` is the one that the task was started with.
struct task_observer {
    struct task_status *(*status)(void *context, size_t index); // Which the task keeps up to date.
    void (*changed)(void *context, enum task_change change);
    bool (*note)(void *context, const char *text); // For the user. False if it has been said.
    void (*try_built)(void *context, const char *commands, const char *output);
    void (*try_ran)(void *context, const struct outcome *outcome);

    // `again` takes its place, if it is to start again. Else it is null.
    void (*ended)(void *context, size_t index, enum error_kind error, struct task_run *again);
    void (*freed)(void *context); // It no longer uses its settings or its spec.
};

// What tasks that share a budget and a priority have in common.
struct task_settings {
    int64_t job; // Its id in the scheduler. Among equal priorities, the lowest goes first.
    int64_t priority;
    uint64_t trials;
    bool shares_budget;
    const struct strategy_ops *strategy;
    uint64_t seed;
    bool fresh;
    bool no_cutoff;
    bool no_history;
    const struct strings *try_words; // Null unless it is a try.
    bool skips_audit;
    bool discounts_load;
    char *folder; // All that their programs may write to.
    const struct task_observer *observer;
    void *context;
};

NEVER_NULL struct tasks *tasks_new(struct services *services, struct roster *roster,
                                   const struct uploads *uploads);
void tasks_free(struct tasks *tasks);

// Queues a task, which borrows all but `device`. It starts no sooner than tasks_advance().
struct task_run *tasks_add(struct tasks *tasks, const struct task_settings *settings, size_t index,
                           const struct loaded_spec *source, const struct spec_shape *shape,
                           const struct device *device);

// Prepares the queued tasks for which that kind of device now has room.
void tasks_advance(struct tasks *tasks, const char *kind);

// Asks again for the tasks that another process holds.
void tasks_retry_claims(struct tasks *tasks);

// For `struct services`.
void tasks_carry_out(void *tasks, const struct action *action);

// It will not start, or start again. If it is in the scheduler, that must be told to end it.
void task_run_cancel(struct task_run *task);

// True if it is being prepared, or soon will be.
bool task_run_is_starting(const struct task_run *task);

// What holds it up, to be freed, or null. `task` is null until a worker of its kind has come.
char *task_run_waits_for(const struct task_run *task, const char *kind);
