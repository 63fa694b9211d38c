#include "daemon/services/compile_pool.h"

#include "base/capacity.h"

struct slot {
    struct compile_pool *pool;
    struct cores_seat seat;
    bool borrows; // Its core is the one that timing takes first.
    atomic_bool has_work;
    uv_thread_t thread;
};

struct compile_pool {
    struct cores *cores;
    struct slot *slots;
    size_t slot_count;
    uv_async_t finished_signal;
    atomic_bool closing;

    uv_mutex_t lock; // Guards the rest.
    uv_cond_t changed;
    struct compile_work *queued;
    size_t queued_count;
    struct compile_work *finished;
    size_t finished_count;
    size_t idle_owners; // Sleeping slots that need not borrow.
    bool lend;
};

static bool has_work_for(const struct compile_pool *pool, const struct slot *slot)
{
    return slot->borrows ? pool->lend && pool->queued_count > pool->idle_owners
                         : pool->queued_count > 0;
}

// False once the pool is closing.
static bool await_work(struct slot *slot)
{
    struct compile_pool *pool = slot->pool;
    uv_mutex_lock(&pool->lock);
    pool->idle_owners += !slot->borrows;
    while (!pool->closing && !has_work_for(pool, slot)) {
        uv_cond_wait(&pool->changed, &pool->lock);
    }
    pool->idle_owners -= !slot->borrows;
    uv_mutex_unlock(&pool->lock);
    return !pool->closing;
}

static bool take_work(struct slot *slot, struct compile_work *work)
{
    struct compile_pool *pool = slot->pool;
    uv_mutex_lock(&pool->lock);
    bool found = has_work_for(pool, slot);
    if (found) {
        *work = pool->queued[0];
        ARRAY_REMOVE(pool->queued, pool->queued_count, 0);
    }
    uv_mutex_unlock(&pool->lock);
    return found;
}

// A thread wakes often while it tends a build, and must not do so where a kernel is being timed.
static void avoid_timing_core(const struct cores *cores)
{
    cpu_set_t cpus;
    const cpu_set_t timing = cores_timing_cpus(cores, 1);
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) {
        CPU_XOR(&cpus, &cpus, &timing);
        sched_setaffinity(0, sizeof cpus, &cpus); // It is refused if that leaves none.
    }
}

// A slot gets its core before it takes work, so that no build waits behind a core that is timing.
static void serve(void *argument)
{
    struct slot *slot = argument;
    struct compile_pool *pool = slot->pool;
    pthread_setname_np(pthread_self(), "compile");
    avoid_timing_core(pool->cores);
    while (await_work(slot)) {
        struct cores_seat *seat = &slot->seat;
        seat->yielded_ms = seat->keeps_until_ms = 0;
        struct compile_work work;
        if (!cores_seat_take(seat, &pool->closing)) {
            uv_sleep(pool->closing ? 0 : 100);
            continue;
        }
        bool found = take_work(slot, &work);
        if (found) {
            slot->has_work = true;
            work.run(work.context, seat);
            slot->has_work = false;
        }
        cores_release(&seat->claim);
        if (found) {
            uv_mutex_lock(&pool->lock);
            *ARRAY_PUSH(pool->finished, pool->finished_count) = work;
            uv_mutex_unlock(&pool->lock);
            uv_async_send(&pool->finished_signal);
        }
    }
}

static void hand_back(uv_async_t *signal)
{
    struct compile_pool *pool = signal->data;
    uv_mutex_lock(&pool->lock);
    struct compile_work *finished = pool->finished;
    size_t count = pool->finished_count;
    pool->finished = NULL;
    pool->finished_count = 0;
    uv_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < count; i++) {
        finished[i].done(finished[i].context);
    }
    free(finished);
}

struct compile_pool *compile_pool_new(uv_loop_t *loop, size_t slots, struct error *err)
{
    struct cores *cores = cores_new(err);
    if (!cores) {
        return NULL;
    }
    // Under a CPU quota, a server that also searched on other CPUs would get timing throttled.
    const cpu_set_t usable = cores_timing_cpus(cores, SIZE_MAX);
    sched_setaffinity(0, sizeof usable, &usable);
    struct compile_pool *pool = xcalloc(1, sizeof *pool);
    size_t core_count = cores_count(cores);
    pool->cores = cores;
    pool->lend = true;
    pool->slot_count = slots ? slots : core_count;
    pool->slots = xcalloc(pool->slot_count, sizeof *pool->slots);
    uv_mutex_init(&pool->lock);
    uv_cond_init(&pool->changed);
    uv_async_init(loop, &pool->finished_signal, hand_back);
    pool->finished_signal.data = pool;
    for (size_t i = 0; i < pool->slot_count; i++) {
        struct slot *slot = &pool->slots[i];
        *slot = (struct slot){
            pool, {cores, .core = i % core_count}, .borrows = i % core_count == core_count - 1};
        if (uv_thread_create(&slot->thread, serve, slot) != 0) {
            pool->slot_count = i;
            compile_pool_close(pool);
            error_set(err, ERROR_FAILED,
                      "could not start %zu threads to compile on: " RAISE_PROCESSES, i + 1);
            return NULL;
        }
    }
    return pool;
}

static void free_pool(uv_handle_t *handle)
{
    struct compile_pool *pool = handle->data;
    uv_cond_destroy(&pool->changed);
    uv_mutex_destroy(&pool->lock);
    cores_free(pool->cores);
    free(pool->queued);
    free(pool->slots);
    free(pool);
}

void compile_pool_close(struct compile_pool *pool)
{
    if (!pool) {
        return;
    }
    uv_mutex_lock(&pool->lock);
    pool->closing = true;
    uv_cond_broadcast(&pool->changed);
    uv_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->slot_count; i++) {
        uv_thread_join(&pool->slots[i].thread);
    }
    hand_back(&pool->finished_signal);
    for (size_t i = 0; i < pool->queued_count; i++) {
        const struct compile_work work = pool->queued[i];
        work.run(work.context, NULL);
        work.done(work.context);
    }
    uv_close((uv_handle_t *)&pool->finished_signal, free_pool);
}

size_t compile_pool_slots(const struct compile_pool *pool)
{
    return pool->slot_count;
}

bool compile_pool_is_held_up(const struct compile_pool *pool)
{
    bool waits = false;
    for (size_t i = 0; i < pool->slot_count; i++) {
        const struct slot *slot = &pool->slots[i];
        if (slot->has_work && !slot->seat.is_waiting) {
            return false;
        }
        waits |= slot->seat.is_waiting;
    }
    return waits;
}

void compile_pool_add(struct compile_pool *pool, struct compile_work work)
{
    uv_mutex_lock(&pool->lock);
    *ARRAY_PUSH(pool->queued, pool->queued_count) = work;
    uv_cond_broadcast(&pool->changed);
    uv_mutex_unlock(&pool->lock);
}

void compile_pool_lend(struct compile_pool *pool, bool lend)
{
    if (pool->lend != lend) { // Only the loop writes it.
        uv_mutex_lock(&pool->lock);
        pool->lend = lend;
        uv_cond_broadcast(&pool->changed);
        uv_mutex_unlock(&pool->lock);
    }
}
