// The helper's hold on a process that runs one candidate. The helper must block SIGCHLD, and be the
// reaper of its orphaned descendants.
#pragma once

#include <stdatomic.h>

#include "base/machine/cores.h"
#include "base/process.h"
#include "worker/measure/turn.h"

// What all of a helper's children are started with.
struct spawner {
    const struct cores *cores;
    atomic_bool *waiting; // Set while the cores are someone else's.
    double memory_limit;  // What a candidate may allocate.
    double own_data;      // What it inherits of ours, which does not count.
    int private_fd;       // Not for children.
    const struct dataset_cache
        *dataset_cache;              // Of which they may have only their own workload's part.
    struct gpu_session *gpu_session; // Null unless the worker serves a GPU.
};

// Starts as {0}.
struct child {
    struct process process;
    struct binding binding;
    struct child_state *child_state;
    int output;
    bool was_stalled; // It was cut off, but see diagnosis_finds_stall().
    bool was_frozen;  // Its turn ended in a fault because it or we stood still.
};

enum child_result {
    CHILD_RESTS,  // Its turn went well, and the shared state has the result.
    CHILD_FAILED, // Or was cut off: the outcome says which.
    CHILD_FAULT,  // Of the surroundings: the error says what.
};

// Waits for the cores. Children that are started with the claim hold it, so that it ends by their
// deadlines whatever becomes of the helper: release it once they are.
bool spawner_claim(const struct spawner *spawner, size_t threads, bool everything,
                   struct cores_claim *claim, struct error *err);

// Starts the child on its first turn, and waits for the end of that turn. If `release` is set, the
// claim is the child's alone from the start. Clear `child` whatever the result.
enum child_result child_start(struct child *child, const struct spawner *spawner,
                              const struct turn_plan *plan, struct cores_claim *claim, bool release,
                              struct outcome *out, struct error *err);

// The parts of that, for a child of another sort. The first is as fork(), and in the child `output`
// is the end to write to.
pid_t child_fork(struct child *child, struct error *err);
enum child_result child_await(struct child *child, struct outcome *out, struct error *err);

// So that what it has printed is not shown with a later failure.
void child_forget_output(const struct child *child);

// Gives a resting child another turn.
enum child_result child_resume(struct child *child, struct outcome *out, struct error *err);

// Kills it, and its process group.
void child_clear(struct child *child);

// As child_start(), under a claim of its own, and anew after a freeze. Adds what it took to the
// outcome's `wall_ms`.
enum child_result child_run_alone(struct child *child, const struct spawner *spawner,
                                  const struct turn_plan *plan, struct outcome *out,
                                  struct error *err);

// Once no child is wanted: kills whatever candidates started outside their process groups.
// Safe in a signal handler.
void spawner_kill_strays(void);
