// The helper's hold on a process that runs one candidate. The helper must block SIGCHLD, and be the
// reaper of its orphaned descendants.
#pragma once

#include <stdatomic.h>

#include "base/machine/cores.h"
#include "base/process.h"
#include "worker/measure/turn.h"

enum {
    HELPER_ABANDON_SIGNAL = SIGUSR1 // Ends the wait that the helper is in, and with it the order.
};

// What all of a helper's children are started with.
struct spawner {
    const struct cores *cores;
    atomic_bool *waiting;           // Set while the cores are someone else's.
    double memory_limit;            // What a candidate may allocate.
    double own_data;                // What it inherits of ours, which does not count.
    int private_fd;                 // Not for children.
    cpu_set_t all_cpus;             // Those that the helper began with.
    struct dataset_cache *datasets; // Children may have only their own workload's.
};

// Starts as {0}.
struct child {
    struct process process;
    struct binding binding;
    struct child_state *state;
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

// Waits for the GPU or the board whose lock has this name.
bool spawner_claim_device(const struct spawner *spawner, const char *name,
                          struct cores_claim *claim, struct error *err);

// As fork(). In the child, `output` is the end to write to.
pid_t child_fork(struct child *child, struct error *err);

// Waits for the end of its turn.
enum child_result child_await(struct child *child, struct outcome *out, struct error *err);
struct turn_result child_turn_result(const struct child *child, enum child_result result);

// So that what it has printed is not shown with a later failure.
void child_forget_output(const struct child *child);

// Gives a resting child another turn.
enum child_result child_resume(struct child *child, struct outcome *out, struct error *err);

// Kills its process group, and waits for all of that, which could otherwise still write to buffers.
void child_kill(struct child *child);
void child_clear(struct child *child);

// Once no child is wanted: kills whatever candidates started outside their process groups.
// Safe in a signal handler.
void spawner_kill_strays(void);
