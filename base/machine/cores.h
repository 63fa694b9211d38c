// The machine-wide lock on processor cores, which keeps compilers and other runs off the cores
// that are timing. The OS releases it when its holder dies. A core includes its SMT siblings.
// All users share one lock file, in /dev/shm unless $TUNE_CORES_LOCK names another.
#pragma once

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

// The cores that this process may run on, numbered from 0. Timing takes them from the last,
// which are a hybrid processor's quickest. Under a cgroup's CPU quota, only as many as it covers.
struct cores;

struct cores *cores_new(struct error *err);
struct cores *cores_new_among(const cpu_set_t *allowed, struct error *err);
const char *cores_lock_path(const struct cores *cores);
size_t cores_count(const struct cores *cores);
void cores_free(struct cores *cores);

struct cores_claim {
    int fd;
    cpu_set_t cpus; // Where the holder should run.
};

// Where `threads` are timed: one CPU of each core, and their siblings too if that is not enough.
cpu_set_t cores_timing_cpus(const struct cores *cores, size_t threads);

// Blocks until it alone holds enough cores for `threads`, or with `everything` all of them (`cpus`
// then still covers just `threads`). Waiting timers go before new compilers. Safe after fork().
// A signal whose handler does not ask for a restart makes it fail.
bool cores_claim_timing(const struct cores *cores, size_t threads, bool everything,
                        struct cores_claim *claim, struct error *err);

// Blocks until it alone holds the GPU with this machine-wide name. Fails as the above does.
bool cores_claim_gpu(const struct cores *cores, const char *name, struct cores_claim *claim,
                     struct error *err);

// Blocks while core number `core` is timing, or wanted for it. Compilers share a core. Gives up,
// returning false, soon after `cancel` is set.
bool cores_claim_compiling(const struct cores *cores, size_t core, const atomic_bool *cancel,
                           struct cores_claim *claim);

// One build's claim, which it gives up whenever timing wants the core.
struct cores_seat {
    const struct cores *cores;
    size_t core;
    struct cores_claim claim; // From cores_claim_compiling().
    atomic_bool is_waiting;   // For its core. Other threads may look.
    uint64_t yielded_ms;      // In all.
    uint64_t keeps_until_ms;  // A build that has long been kept off its core gets a turn.
};

// As cores_claim_compiling().
bool cores_seat_take(struct cores_seat *seat, const atomic_bool *cancel);

// How often a build should ask the next.
enum {
    CORES_POLL_MS = 2
};

// True if it is to yield.
bool cores_seat_is_due(const struct cores_seat *seat);

// Lets timing have the core, and blocks until it is ours again or `cancel` is set.
void cores_seat_yield(struct cores_seat *seat, const atomic_bool *cancel);

// The claim lasts while a child that was forked with it lives.
void cores_release(struct cores_claim *claim);
