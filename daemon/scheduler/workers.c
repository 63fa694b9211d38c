// Which workers are present, idle or lost.
#include "daemon/scheduler/state.h"

enum {
    REDIAL_MS = 2000,    // How long a worker that hung up has to come back with its lease.
    FORGET_MS = 3600000, // How long a lost one is remembered.
};

void worker_set_idle(struct worker_state *worker, bool idle)
{
    struct pool *pool = worker->pool;
    if (idle && !worker->idle) {
        *ARRAY_PUSH(pool->idle, pool->idle_count) = worker;
    } else if (!idle && worker->idle) {
        size_t at = 0;
        while (pool->idle[at] != worker) {
            at++;
        }
        ARRAY_REMOVE(pool->idle, pool->idle_count, at);
    }
    worker->idle = idle;
}

void worker_set_state(struct worker_state *worker, bool present, uint64_t set_aside_until)
{
    bool served = worker_serves(worker);
    worker->present = present;
    worker->set_aside_until = set_aside_until;
    worker->pool->present += (size_t)worker_serves(worker) - served;
    worker->pool->arrivals += worker_serves(worker) && !served;
    worker_set_idle(worker, worker->idle && worker_serves(worker));
}

// Null if the worker is unknown.
static struct worker_state *hear_from(struct scheduler *sched, uint64_t id)
{
    struct worker_state *worker = find_by_id(&sched->workers_by_id, id);
    if (worker) {
        worker_set_state(worker, true,
                         worker->set_aside_until > sched->now ? worker->set_aside_until : 0);
        worker->seen_at = sched->now;
        worker->deadline = sched->now + sched->limits.lease_ms;
    }
    return worker;
}

void on_poll(struct scheduler *sched, const struct event *event)
{
    union map_value *slot = map_put(&sched->workers_by_id, &event->id, sizeof event->id, NULL);
    if (!slot->pointer) {
        struct worker_state *newcomer = xcalloc(1, sizeof *newcomer);
        *newcomer = (struct worker_state){
            .id = event->id,
            .ref = worker_ref_of(event->id, event->worker.name, event->worker.memory_limit),
            .is_lane = event->worker.is_lane,
            .joined_at = sched->now,
            .pool = pool_of(sched, event->worker.device),
        };
        newcomer->pool->has_lanes |= newcomer->is_lane;
        *ARRAY_PUSH(sched->workers, sched->worker_count) = newcomer;
        slot->pointer = newcomer;
    }
    struct worker_state *worker = hear_from(sched, event->id);
    lease_regain(sched, worker, 0);
    lease_close(sched, worker); // If it has one, the order never reached it.
    worker_set_idle(worker, worker_serves(worker));
}

// It has withdrawn its poll, hung up or left.
void on_departure(struct scheduler *sched, const struct event *event)
{
    struct worker_state *worker = find_by_id(&sched->workers_by_id, event->id);
    if (!worker) {
        return;
    }
    worker_set_idle(worker, false);
    if (event->kind == EVENT_HANG_UP && worker->deadline > sched->now + REDIAL_MS) {
        worker->deadline = sched->now + REDIAL_MS;
    } else if (event->kind == EVENT_LEAVE) {
        lease_close(sched, worker);
        worker_set_state(worker, false, worker->set_aside_until);
    }
}

void on_heartbeat(struct scheduler *sched, const struct event *event)
{
    struct worker_state *worker = hear_from(sched, event->id);
    if (worker) {
        lease_regain(sched, worker, event->heartbeat.lease);
        bool current = worker->lease.id && worker->lease.id == event->heartbeat.lease;
        worker->waiting = current && event->heartbeat.waiting;
        worker->lease.started |= current;
    }
}

void on_report(struct scheduler *sched, const struct event *event)
{
    struct worker_state *worker = hear_from(sched, event->id);
    if (!worker) {
        return;
    }
    lease_regain(sched, worker, event->result.lease);
    if (worker->lease.id && worker->lease.id == event->result.lease) {
        lease_report(sched, worker, event->result.report);
    }
}

void workers_expire(struct scheduler *sched)
{
    for (size_t i = sched->worker_count; i-- > 0;) {
        struct worker_state *worker = sched->workers[i];
        if (worker->present && sched->now > worker->deadline) {
            lease_lose(sched, worker);
            worker_set_state(worker, false, worker->set_aside_until);
        } else if (!worker->present && sched->now > worker->deadline + FORGET_MS) {
            ARRAY_REMOVE(sched->workers, sched->worker_count, i);
            map_remove(&sched->workers_by_id, &worker->id, sizeof worker->id);
            free(worker);
        }
    }
}
