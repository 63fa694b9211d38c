// Threads that run builds, each on a core that is not timing.
#pragma once

#include <uv.h>

#include "base/machine/cores.h"

struct compile_pool;

// `run` is called on one of the pool's threads, and then `done` on the loop. It gets no seat if the
// pool is closing.
struct compile_work {
    void (*run)(void *context, struct cores_seat *seat);
    void (*done)(void *context);
    void *context;
};

// 0 slots means one for each core. Keeps the calling thread, and those that it starts, on the
// cores.
struct compile_pool *compile_pool_new(uv_loop_t *loop, size_t slots, struct error *err);

// Waits for running work, and runs what is queued, which the caller should have cancelled. Calls
// every `done`. The loop must run once more, to free the pool.
void compile_pool_close(struct compile_pool *pool);

size_t compile_pool_slots(const struct compile_pool *pool);

// True while builds wait for cores that are being timed on, and none is running.
bool compile_pool_is_held_up(const struct compile_pool *pool);
void compile_pool_add(struct compile_pool *pool, struct compile_work work);

// Whether builds may borrow the timing core, which they may while no trial is ready for it.
void compile_pool_lend(struct compile_pool *pool, bool lend);
