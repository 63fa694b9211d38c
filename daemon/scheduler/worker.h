// Workers, the orders that they hold, and their pace.
#pragma once

#include "daemon/scheduler/trust.h"

// How one worker measures one task.
struct calibration {
    uint64_t worker;
    double pace;     // Its times over the task's scale.
    double check_ms; // What its last calibration run cost.
    double since_ms; // Time spent on trials since then.
    struct suspect *suspects;
    size_t suspect_count;
};

struct lease {
    uint64_t id; // 0 for none.
    enum order_kind kind;
    struct task *task;
    struct candidate *candidates[SCHEDULER_LEADERS];
    size_t count;
    bool started;   // The worker has said so.
    bool is_repeat; // For a dispute.
    char *incumbent;
    double
        calibration_ns; // The scaled time that a calibration run or a final is held against, or 0.
};

struct worker_state {
    uint64_t id;
    struct worker_ref ref;
    bool is_lane;
    struct pool *pool;
    bool present;
    uint64_t set_aside_until; // 0 unless it is.
    unsigned times_set_aside;
    bool idle; // Its poll is parked.
    bool waiting;
    uint64_t joined_at;
    uint64_t seen_at;
    uint64_t deadline;
    struct lease lease;
    uint64_t last_task;  // That of its latest order.
    uint64_t lost_lease; // The trial that was taken from it, in case it comes back.
    uint64_t lost_candidate;
    bool loss_was_counted;
    unsigned faults; // In a row.
    uint64_t rest_until;
    uint64_t trials;
    double pace;
    uint64_t unsteady_until;
};

// The workers of one kind of device.
struct pool {
    char *device;
    bool has_lanes;
    size_t present;             // And not set aside.
    uint64_t arrivals;          // How often that has grown.
    struct worker_state **idle; // Longest idle first.
    size_t idle_count;
};

static inline bool worker_serves(const struct worker_state *worker)
{
    return worker->present && !worker->set_aside_until;
}

// workers.c: who is there.
void on_poll(struct scheduler *sched, const struct event *event);
void on_departure(struct scheduler *sched, const struct event *event);
void on_heartbeat(struct scheduler *sched, const struct event *event);
void on_report(struct scheduler *sched, const struct event *event);
void workers_expire(struct scheduler *sched);
void worker_set_idle(struct worker_state *worker, bool idle);
void worker_set_state(struct worker_state *worker, bool present, uint64_t set_aside_until);

// leases.c: work that is out.
void lease_open(struct scheduler *sched, struct worker_state *worker, struct lease lease);

// Puts an unfinished trial back in line, and blames nobody.
void lease_close(struct scheduler *sched, struct worker_state *worker);
void lease_lose(struct scheduler *sched, struct worker_state *worker);
void lease_regain(struct scheduler *sched, struct worker_state *worker, uint64_t lease);
double report_wall_ms(const struct report *report);
void lease_report(struct scheduler *sched, struct worker_state *worker,
                  const struct report *report);

// All but the one on `spared`, which may be null.
void leases_close_for(struct scheduler *sched, const struct task *task,
                      const struct candidate *spared);

// pace.c: times that compare among workers.
double pace_of(const struct task *task, uint64_t worker);
bool pace_check_due(const struct task *task, uint64_t worker);
bool pace_checks_owed(const struct scheduler *sched, const struct task *task);
void pace_take_trial(struct task *task, uint64_t worker, const struct candidate *candidate,
                     const struct outcome *outcome);
void pace_take_calibration_run(struct scheduler *sched, struct worker_state *worker,
                               const struct outcome *outcome);
void pace_clear(struct task *task);
