// Workers, and the network between them and the server.
#include <stdio.h>

#include "tests/daemon/scheduler/world.h"

enum {
    HEARTBEAT_MS = 1000,
    RETRY_MS = 2000,
    ORDER_MS = 150,
};

static struct sim_worker *worker_of(struct world *world, const struct happening *happening)
{
    struct sim_worker *worker = &world->workers[happening->index];
    return worker->session == happening->session ? worker : NULL;
}

// Two sessions of one name that are heard from side by side are taken for two devices. So a faulty
// worker's messages, unlike the others', do not outlast its next start.
static bool is_void(struct world *world, const struct happening *message)
{
    const struct sim_worker *worker = &world->workers[message->index];
    return worker->defect.rate > 0 && worker->session && worker->session != message->session;
}

static void transmit(struct world *world, struct happening message)
{
    const struct sim_worker *worker = &world->workers[message.index];
    if (worker->cut_off_until > world->now || worker->frozen_until > world->now ||
        world_chance(world, world->mishap)) {
        return;
    }
    for (int copies = 1 + world_chance(world, world->mishap); copies > 0; copies--) {
        uint64_t slowest = world_chance(world, world->mishap) ? 2 * WORLD_LEASE_MS : 3;
        world_plan(world, rng_below(&world->rng, slowest), message);
    }
}

static void report_on(struct world *world, const struct happening *poll)
{
    const struct sim_order *order = &poll->order;
    struct outcome outcomes[SCHEDULER_LEADERS] = {0};
    char metrics[SCHEDULER_LEADERS][WORLD_METRICS_SIZE];
    struct sim_task *task = &world->tasks[order->task];
    bool disturbed = order->kind == ORDER_FINAL && task->disturbed_finals > 0;
    task->disturbed_finals -= disturbed;
    for (size_t i = 0; i < order->count; i++) {
        const struct nature *nature = &task->natures[order->configs[i]];
        double time_ns = nature->time_ns * (disturbed ? 3 : world->workers[poll->index].pace);
        time_ns *= order->kind == ORDER_TRIAL ? 1 + nature->busy_slowdown : 1;
        bool slow = nature->status == OUTCOME_OK && order->incumbent_ns > 0 &&
                    time_ns > 1.1 * order->incumbent_ns;
        outcomes[i] =
            (struct outcome){slow ? OUTCOME_SLOW : nature->status, time_ns, .sample_count = 10,
                             .wall_ms = task->is_quick ? 1 : ORDER_MS};
        if (task->is_score) {
            snprintf(metrics[i], sizeof metrics[i], "{\"gain\":%.17g}", -time_ns);
            outcomes[i].metrics = metrics[i];
        }
        if (order->kind == ORDER_AUDIT && nature->fails_audit) {
            outcomes[i].status = OUTCOME_WRONG;
        }
    }
    struct report report = {REPORT_MEASURED, outcomes, .outcome_count = order->count};
    blame_model_spoil(world, poll->index, order, &report);
    if (order->was_frozen) {
        report = (struct report){.kind = REPORT_FAULT};
    }
    server_model_notify(
        world, &(struct event){EVENT_REPORT, poll->session, .result = {order->lease, &report}});
}

static void receive_poll(struct world *world, const struct happening *poll)
{
    struct sim_worker *worker = worker_of(world, poll);
    if (is_void(world, poll)) {
        return;
    }
    server_model_notify(world, &(struct event){.kind = EVENT_WITHDRAW, .id = poll->session});
    if (poll->order.lease) {
        report_on(world, poll);
    }
    if (worker) {
        worker->parked = poll->number;
    }
    server_model_notify(world,
                        &(struct event){EVENT_POLL, poll->session, .worker.device = "board",
                                        .worker.name = worker_model_name(poll->index),
                                        .worker.is_lane = world->workers[poll->index].is_lane});
}

static void poll_again(struct world *world, const struct happening *timer);

static void send_poll(struct world *world, size_t index)
{
    struct sim_worker *worker = &world->workers[index];
    worker->call = ++world->last_number;
    struct happening poll = {.handle = receive_poll,
                             .index = index,
                             .session = worker->session,
                             .number = worker->call,
                             .order = worker->order};
    transmit(world, poll);
    poll.handle = poll_again;
    world_plan(world, RETRY_MS, poll);
}

static void poll_again(struct world *world, const struct happening *timer)
{
    const struct sim_worker *worker = worker_of(world, timer);
    if (worker && worker->call == timer->number) {
        send_poll(world, timer->index);
    }
}

static bool still_measuring(struct world *world, const struct happening *happening)
{
    const struct sim_worker *worker = worker_of(world, happening);
    return worker && worker->measuring && worker->order.lease == happening->order.lease;
}

static void receive_heartbeat(struct world *world, const struct happening *beat)
{
    if (is_void(world, beat)) {
        return;
    }
    server_model_notify(world, &(struct event){EVENT_HEARTBEAT, beat->session,
                                               .heartbeat.lease = beat->order.lease});
}

static void send_heartbeat(struct world *world, const struct happening *timer)
{
    if (still_measuring(world, timer)) {
        struct happening beat = *timer;
        beat.handle = receive_heartbeat;
        transmit(world, beat);
        world_plan(world, HEARTBEAT_MS, *timer);
    }
}

static void finish_measuring(struct world *world, const struct happening *timer)
{
    const struct sim_order *order = &timer->order;
    if (!still_measuring(world, timer)) {
        return;
    }
    uint64_t frozen_until = world->workers[timer->index].frozen_until;
    if (frozen_until > world->now) {
        world_plan(world, frozen_until - world->now, *timer);
    } else if (world->tasks[order->task].natures[order->configs[0]].kills_worker) {
        worker_model_kill(world, timer->index);
    } else {
        world->workers[timer->index].measuring = false;
        send_poll(world, timer->index);
    }
}

static void receive_order(struct world *world, const struct happening *reply)
{
    struct sim_worker *worker = worker_of(world, reply);
    if (!worker || worker->call != reply->number) {
        return;
    }
    worker->call = 0;
    worker->measuring = true;
    worker->order = reply->order;
    worker->task_changes += worker->last_task != reply->order.task;
    worker->last_task = reply->order.task;
    struct happening timer = *reply;
    timer.handle = finish_measuring;
    uint64_t longest = world_chance(world, 0.02) ? 3 * WORLD_LEASE_MS : 2 * ORDER_MS;
    world_plan(world, world->calm ? ORDER_MS : rng_below(&world->rng, longest), timer);
    timer.handle = send_heartbeat;
    world_plan(world, reply->order.confirm_start ? 0 : HEARTBEAT_MS, timer);
}

void worker_model_send_order(struct world *world, uint64_t session, const struct sim_order *order)
{
    for (size_t i = 0; i < world->worker_count; i++) {
        struct sim_worker *worker = &world->workers[i];
        if (worker->session == session) {
            world_expect(world, worker->parked);
            transmit(world, (struct happening){.handle = receive_order,
                                               .index = i,
                                               .session = session,
                                               .number = worker->parked,
                                               .order = *order});
            worker->parked = 0;
        }
    }
}

size_t worker_model_index(uint64_t session)
{
    return session ? session % WORLD_WORKERS : WORLD_WORKERS;
}

const char *worker_model_name(size_t index)
{
    static const char *const names[WORLD_WORKERS + 1] = {"a", "b", "c", "d", "e", NULL};
    return names[index];
}

// A trial is measured anew once the worker thaws, and any other order ends in a fault.
void worker_model_freeze(struct world *world, size_t index, uint64_t ms)
{
    struct sim_worker *worker = &world->workers[index];
    worker->frozen_until = world->now + ms;
    worker->order.was_frozen |= worker->measuring && worker->order.kind != ORDER_TRIAL;
}

void worker_model_start(struct world *world, const struct happening *happening)
{
    struct sim_worker *worker = &world->workers[happening->index];
    *worker =
        (struct sim_worker){.session = ++world->last_number * WORLD_WORKERS + happening->index,
                            .pace = worker->pace,
                            .defect = worker->defect,
                            .is_lane = worker->is_lane,
                            .was_set_aside = worker->was_set_aside};
    send_poll(world, happening->index);
}

static void receive_hang_up(struct world *world, const struct happening *news)
{
    server_model_notify(world, &(struct event){.kind = EVENT_HANG_UP, .id = news->session});
}

// A board that loses power closes no connection.
void worker_model_kill(struct world *world, size_t index)
{
    struct sim_worker *worker = &world->workers[index];
    if (!worker->session) {
        return;
    }
    if (world_chance(world, 0.5)) {
        transmit(world, (struct happening){
                            .handle = receive_hang_up, .index = index, .session = worker->session});
    }
    worker->session = 0;
    world_plan(world, rng_below(&world->rng, 2000),
               (struct happening){.handle = worker_model_start, .index = index});
}
