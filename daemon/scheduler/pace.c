// Makes times compare among workers, and over time. Each worker now and then re-times the task's
// best, as a calibration run. That gives its pace, by which its times are scaled for ranking, and
// shows when it has slowed down, in which case the trials that it may have timed too slow are
// measured again.
#include <math.h>

#include "daemon/scheduler/state.h"

enum {
    CHECK_EVERY_MS = 3000,
    CHECK_COST_RATIO = 20, // Trials' time to the calibration run's, at least.
    MOST_SUSPECTS = 32,
    UNSTEADY_MS = 60000,
};

static const double NOISE = 0.05;  // A smaller change of pace is ignored.
static const double DRIFT = 0.12;  // A larger one puts trials in doubt.
static const double NEAR = 0.03;   // How close to the best such a trial might have come.
static const double SUSPECT = 2.5; // The most that drift is assumed to inflate a time.

// A trial that deserves another run if its worker turns out to have slowed down.
struct suspect {
    char *config;
    enum outcome_status status;
    double time_ns;
};

static struct calibration *calibration_find(const struct task *task, uint64_t worker)
{
    for (size_t i = 0; i < task->calibration_count; i++) {
        if (task->calibrations[i].worker == worker) {
            return &task->calibrations[i];
        }
    }
    return NULL;
}

static struct calibration *calibration_of(struct task *task, uint64_t worker)
{
    struct calibration *calibration = calibration_find(task, worker);
    if (!calibration) {
        calibration = ARRAY_PUSH(task->calibrations, task->calibration_count);
        *calibration = (struct calibration){.worker = worker, .pace = 1};
    }
    return calibration;
}

double pace_of(const struct task *task, uint64_t worker)
{
    const struct calibration *calibration = calibration_find(task, worker);
    return calibration ? calibration->pace : 1;
}

// A confirmation has a few trials, of which the first leader takes seconds.
static bool has_calibration_run(const struct task *task)
{
    return task->leader_count > 0 && task->leaders[0].scaled_cost > 0 && !task->try_config &&
           !task->confirms && !task->objective.name;
}

bool pace_check_due(const struct task *task, uint64_t worker)
{
    const struct calibration *calibration = calibration_find(task, worker);
    if (!has_calibration_run(task)) {
        return false;
    }
    if (task_is_closing(task)) {
        return calibration && calibration->suspect_count > 0 && !task->out_of_time;
    }
    return !calibration ||
           calibration->since_ms > fmax(CHECK_EVERY_MS, CHECK_COST_RATIO * calibration->check_ms);
}

bool pace_checks_owed(const struct scheduler *sched, const struct task *task)
{
    for (size_t i = 0; i < task->calibration_count; i++) {
        const struct worker_state *worker =
            find_by_id(&sched->workers_by_id, task->calibrations[i].worker);
        if (worker && worker_serves(worker) && worker->faults == 0 &&
            pace_check_due(task, worker->id)) {
            return true;
        }
    }
    return proofs_are_owed(sched, task);
}

static void add_suspect(struct calibration *calibration, const char *config,
                        const struct outcome *outcome)
{
    struct suspect *slot = NULL;
    if (calibration->suspect_count < MOST_SUSPECTS) {
        slot = ARRAY_PUSH(calibration->suspects, calibration->suspect_count);
    } else {
        slot = &calibration->suspects[0];
        for (size_t i = 1; i < calibration->suspect_count; i++) {
            slot =
                calibration->suspects[i].time_ns > slot->time_ns ? &calibration->suspects[i] : slot;
        }
    }
    if (!slot->config || outcome->time_ns < slot->time_ns) {
        xstrset(&slot->config, config);
        slot->status = outcome->status;
        slot->time_ns = outcome->time_ns;
    }
}

void pace_take_trial(struct task *task, uint64_t worker, const struct candidate *candidate,
                     const struct outcome *outcome)
{
    struct calibration *calibration = calibration_of(task, worker);
    calibration->since_ms += outcome->wall_ms;
    if (!outcome_has_time(outcome->status) || candidate->again || !has_calibration_run(task)) {
        return;
    }
    double behind = outcome->time_ns / calibration->pace / task->leaders[0].scaled_cost;
    if (behind > 1 + NOISE && behind < SUSPECT) {
        add_suspect(calibration, candidate->config, outcome);
    }
}

static void forget_suspects(struct calibration *calibration)
{
    for (size_t i = 0; i < calibration->suspect_count; i++) {
        free(calibration->suspects[i].config);
    }
    calibration->suspect_count = 0;
}

static void redo_suspects(struct scheduler *sched, struct task *task,
                          const struct calibration *calibration)
{
    size_t redone = 0;
    for (size_t i = 0; i < calibration->suspect_count && !task->out_of_time; i++) {
        const struct suspect *suspect = &calibration->suspects[i];
        if (suspect->time_ns / calibration->pace < task->leaders[0].scaled_cost * (1 + NEAR)) {
            struct candidate *candidate = pipeline_add(sched, task, suspect->config);
            candidate->again = true;
            candidate->before = suspect->status;
            redone++;
        }
    }
    if (redone > 0 && !task->drift_noted) {
        task->drift_noted = true;
        emit(sched, ACTION_NOTE, task)->note =
            "a worker slowed down, so its recent trials are being measured again";
    }
}

void pace_take_calibration_run(struct scheduler *sched, struct worker_state *worker,
                               const struct outcome *outcome)
{
    struct task *task = worker->lease.task;
    bool known = calibration_find(task, worker->id) != NULL;
    struct calibration *calibration = calibration_of(task, worker->id);
    if (outcome->status == OUTCOME_OK && outcome->time_ns > 0 && worker->lease.calibration_ns > 0 &&
        has_calibration_run(task)) {
        worker->pace = outcome->time_ns / worker->lease.calibration_ns;
        double change = worker->pace / calibration->pace - 1;
        calibration->pace = fabs(change) > NOISE ? worker->pace : calibration->pace;
        if (known && fabs(change) > DRIFT) {
            worker->unsteady_until = sched->now + UNSTEADY_MS;
        }
        if (change > DRIFT) {
            redo_suspects(sched, task, calibration);
        }
    }
    calibration->check_ms = outcome->wall_ms;
    calibration->since_ms = 0;
    forget_suspects(calibration);
}

void pace_clear(struct task *task)
{
    for (size_t i = 0; i < task->calibration_count; i++) {
        forget_suspects(&task->calibrations[i]);
        free(task->calibrations[i].suspects);
    }
    free(task->calibrations);
}
