// What a measuring child does. It talks to the helper through shared memory and by stopping itself
// after each turn, which freezes any threads that the candidate left, and needs no descriptor that
// the candidate could close. A timer of its own kills it if any phase lasts too long.
#pragma once

#include <signal.h>
#include <sys/resource.h>

#include "worker/measure/binding.h"
#include "worker/measure/race.h"
#include "worker/measure/rotation.h"

enum turn_kind {
    TURN_LOAD,      // No call: a lasting child builds and loads the candidate.
    TURN_SETUP,     // One call, on the buffers as they are.
    TURN_REFERENCE, // One call, with nothing to verify it against.
    TURN_RACE,      // As many as the race needs.
    TURN_SAMPLE,    // One warm sample, and another each time that it is continued.
};

struct turn;

struct turn_plan {
    enum turn_kind kind;
    const struct dataset *dataset;
    const struct launch *launch;
    int artifact;
    struct race_rules rules;
    double timeout_ns; // For one run.
    double cutoff_ns;  // For the first run. 0 for none.
    size_t peers;      // How many children take turns, with this one.
    int rounding;      // As fesetround() takes it, or 0 to leave it.

    // On the processor: what the child does in place of turn_perform(), or null, and a second
    // dataset and launch of the same artifact for that to use.
    void (*perform)(struct turn *turn);
    const struct dataset *other;
    const struct launch *other_launch;
    bool tries_longer; // For a `perform` in which it may take luck to fail.

    bool skips_call; // The check gets the outputs as they are before a call.
};

enum phase {
    PHASE_PREPARING, // Nothing of the candidate's has run.
    PHASE_LOADING,
    PHASE_BUILDING, // In a driver's compiler.
    PHASE_RUNNING_TO_CUTOFF,
    PHASE_RUNNING,
    PHASE_CHECKING,
    PHASE_JUDGING, // In the spec's own check.
    PHASE_RESTING, // The turn went well.
    PHASE_FAILED,  // See `status` and `failure`.
};

enum {
    TURN_METRICS_SIZE = 2048
};

// Written by the child, and read once it has stopped or ended.
struct child_state {
    enum phase phase;
    uint64_t phase_start_ns;
    uint64_t deadline_ns;
    struct rusage usage; // When the first run began.
    struct lap lap;      // The latest.
    struct race race;
    bool time_varies; // With the inputs' values.
    int float_flags;
    double check_ns;                 // What the spec's own check last took.
    char metrics[TURN_METRICS_SIZE]; // As metrics.h has them, or empty.
    int signal;                      // One that reports a fault, or 0.
    uintptr_t fault_address;
    bool was_denied; // So said errno at the fault.
    uintptr_t stack_top;
    enum outcome_status status; // If `failure` is an input error.
    struct error failure;
};

// What a turn that went well found.
struct turn_result {
    struct lap lap;
    struct race race;
    bool time_varies;
    int float_flags;
    bool was_stalled; // Or, of one that was cut off: see diagnosis_finds_stall().
    double check_ns;
};

// The part of a run that went to page faults and, unless it `slept`, to being off the processor.
double turn_excuse_ns(const struct rusage *before, const struct rusage *after, double run_ns,
                      bool slept);

// Enough to go through any buffers that fit in memory.
#define TURN_OWN_WORK_NS 120e9

// Where the buffers lie and the candidate runs: this process, or a device. All but `check` fail the
// turn if they cannot be done.
struct executor_ops {
    void (*reset)(const struct turn *turn, enum arg_role role); // As dataset_reset().
    void (*evict)(const struct turn *turn);
    double (*run)(const struct turn *turn, size_t calls); // The nanoseconds of them all.

    // That the candidate kept within its outputs, and with `compare` that they are right.
    bool (*check)(const struct turn *turn, bool compare, struct error *why);

    // That the spec's own check, if the artifact has one, accepts the outputs.
    bool (*judge)(const struct turn *turn, struct error *why);

    // Brings the outputs into the dataset. Null if they are always there.
    void (*fetch)(const struct turn *turn);

    // Draws other inputs into the same buffers, or with set 0 the verified ones, and is otherwise
    // as reset(ARG_INOUT). Null where no candidate can learn its inputs.
    void (*rotate)(struct turn *turn, uint64_t set);

    double least_lap_ns;        // What its timer needs, if that is more than the host's does.
    double needs_no_warm_up_ns; // A first run that is longer serves as a sample.
};

struct turn {
    const struct executor_ops *executor;
    const struct turn_plan *plan;
    const struct binding *binding; // Only in this process.
    struct child_state *state;
    void *loaded;
    struct rotation rotation;
    timer_t timer;
    pid_t pid;
};

// Once in a child, before anything else.
void turn_begin(struct turn *turn, const struct executor_ops *executor, struct child_state *state);
void turn_enter(const struct turn *turn, enum phase phase, double limit_ns);

// Runs the loaded candidate as the plan says. A sample is a single one.
void turn_perform(struct turn *turn);

// Leaves out one that the state has no room for.
void turn_note_metric(struct child_state *state, const char *name, double value);

// Stops in this phase, with no deadline, until the helper wants another turn.
void turn_pause(const struct turn *turn, enum phase phase);

// For a failure that is already in the shared state.
_Noreturn void turn_fail(const struct turn *turn, enum outcome_status status);

// Gives a warm candidate's next sample.
void turn_sample(struct turn *turn);
