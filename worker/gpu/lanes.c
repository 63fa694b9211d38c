#include "worker/gpu/lanes.h"

#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/machine/cores.h"
#include "worker/measure/group_fork.h"

enum {
    MOST_LANES = 4, // Each has a context and buffers of its own on the device.
    RESTART_MS = 100,
};

// In memory that the lane's process shares.
struct lane_process {
    struct lane lane;
    struct process process;
    struct error failure;
};

struct lane_pool {
    const struct lanes_options *options;
    struct lane_process *slots;
    size_t count;
    sigset_t watched;
    bool is_stopping;
};

static bool start(const struct lane_pool *pool, struct lane_process *slot, struct error *err)
{
    struct process process;
    slot->lane.start_anew = false;
    pid_t pid = group_fork(&process);
    if (pid == 0) {
        sigprocmask(SIG_UNBLOCK, &pool->watched, NULL);
        struct error failure = {0};
        if (!pool->options->serve(&slot->lane, pool->options->context, &failure)) {
            slot->failure = failure;
        }
        _exit(0);
    }
    slot->process = pid > 0 ? process : (struct process){0};
    return pid > 0 || error_errno(err, "start a process for a device");
}

static bool restart_if_due(const struct lane_pool *pool, struct lane_process *slot,
                           struct error *err)
{
    if (!slot->process.pid || !process_ended(&slot->process, 0)) {
        return true;
    }
    int status = process_stop(&slot->process);
    if (slot->failure.kind) {
        *err = slot->failure;
        return false;
    }
    if (pool->is_stopping || !(slot->lane.start_anew || WIFSIGNALED(status))) {
        return true;
    }
    clock_sleep_ms(RESTART_MS);
    return start(pool, slot, err);
}

static bool watch(struct lane_pool *pool, struct error *err)
{
    for (size_t running = pool->count; running > 0;) {
        int signal = sigwaitinfo(&pool->watched, NULL);
        bool asks_to_stop = signal == SIGTERM || signal == SIGINT;
        pool->is_stopping |= asks_to_stop;
        running = 0;
        for (struct lane_process *slot = pool->slots; slot < pool->slots + pool->count; slot++) {
            if (!restart_if_due(pool, slot, err)) {
                return false;
            }
            if (asks_to_stop && slot->process.pid) {
                kill(slot->process.pid, signal);
            }
            running += slot->process.pid != 0;
        }
    }
    return true;
}

// Where the server compiles, there is nothing to overlap. Otherwise each lane needs a core.
static size_t usual_lanes(const struct gpu_units *units)
{
    if (!gpu_driver_find(units->items[0].device.backend)->compiles) {
        return 1;
    }
    struct cores *cores = cores_new(&(struct error){0});
    size_t share = cores ? cores_count(cores) / units->count : 1;
    cores_free(cores);
    return (size_t)fmax(1, fmin((double)share, MOST_LANES));
}

bool lanes_run(const struct lanes_options *options, struct error *err)
{
    const struct gpu_units *units = options->units;
    size_t each = options->lanes_each ? options->lanes_each : usual_lanes(units);
    struct lane_pool pool = {options, .count = units->count * each};
    size_t size = pool.count * sizeof *pool.slots;
    pool.slots = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pool.slots == MAP_FAILED) {
        return error_errno(err, "start %zu lanes", pool.count);
    }
    sigemptyset(&pool.watched);
    sigaddset(&pool.watched, SIGCHLD);
    sigaddset(&pool.watched, SIGTERM);
    sigaddset(&pool.watched, SIGINT);
    sigprocmask(SIG_BLOCK, &pool.watched, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < pool.count; i++) {
        pool.slots[i].lane = (struct lane){&units->items[i / each], .number = i};
        ok = start(&pool, &pool.slots[i], err);
    }
    ok = ok && watch(&pool, err);
    for (size_t i = 0; i < pool.count; i++) {
        process_stop(&pool.slots[i].process);
    }
    munmap(pool.slots, size);
    return ok;
}
