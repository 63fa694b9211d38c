// Work that is out with a worker, and what follows when it comes back or does not.
#include <math.h>

#include "daemon/scheduler/state.h"

enum {
    FEWEST_LOSSES = 3,
    FAULTS_A_WORKER = 5,
    LONGEST_REST_MS = 60000,
};

void lease_open(struct scheduler *sched, struct worker_state *worker, struct lease lease)
{
    worker->lease = lease;
    worker_set_idle(worker, false);
    worker->deadline = sched->now + sched->limits.lease_ms;
    sched->leases++;
    task_touch(sched, lease.task);
    for (size_t i = 0; i < lease.count; i++) {
        lease.candidates[i]->holders++;
    }
    lease.task->checks += lease.kind != ORDER_TRIAL;
    if (lease.kind == ORDER_TRIAL || lease.kind == ORDER_AUDIT) {
        lease.candidates[0]->state = CANDIDATE_LEASED;
    }
    const struct leader *incumbent =
        lease.kind == ORDER_TRIAL ? audits_incumbent(lease.task) : NULL;
    worker->lease.incumbent = incumbent ? xstrdup(incumbent->candidate->config) : NULL;
}

void lease_close(struct scheduler *sched, struct worker_state *worker)
{
    struct lease *lease = &worker->lease;
    if (!lease->id) {
        return;
    }
    lease->task->checks -= lease->kind != ORDER_TRIAL;
    if ((lease->kind == ORDER_TRIAL || lease->kind == ORDER_AUDIT) &&
        lease->candidates[0]->state == CANDIDATE_LEASED) {
        pipeline_requeue(lease->candidates[0]);
    }
    for (size_t i = 0; i < lease->count; i++) {
        candidate_release(sched, lease->candidates[i]);
    }
    task_touch(sched, lease->task);
    free(lease->incumbent);
    *lease = (struct lease){0};
    worker->waiting = false;
    sched->leases--;
}

void leases_close_for(struct scheduler *sched, const struct task *task,
                      const struct candidate *spared)
{
    for (size_t i = 0; i < sched->worker_count; i++) {
        const struct lease *lease = &sched->workers[i]->lease;
        if (lease->task == task && lease->candidates[0] != spared) {
            lease_close(sched, sched->workers[i]);
        }
    }
}

// Quarantines the leased candidate once chance no longer explains its losses: sooner on a farm
// that seldom loses a worker, and later on one that often does.
static void count_lost_worker(struct scheduler *sched, struct worker_state *worker)
{
    struct candidate *candidate = worker->lease.candidates[0];
    double chance = ((double)sched->chance_losses + 0.5) / ((double)sched->results + 10);
    uint64_t name = hash_quick(worker->ref.name, strlen(worker->ref.name));
    candidate->lost_several |= candidate->lost_workers > 0 && candidate->lost_name != name;
    candidate->lost_name = name;
    if (++candidate->lost_workers < FEWEST_LOSSES ||
        pow(fmin(chance, 0.7), candidate->lost_workers - 1) > 1e-5) {
        return;
    }
    struct outcome outcome = {
        .status = OUTCOME_CRASH,
        .message =
            xformat("its worker was lost each of the %u times that it ran, so it is not run again",
                    candidate->lost_workers),
    };
    witness_note(candidate, worker, candidate->lost_several || is_disputed(candidate, ORDER_TRIAL));
    trial_finish(sched, candidate,
                 &(struct trial_result){&outcome, .worker = worker->id, .pace = 1});
    outcome_clear(&outcome);
}

// An order may never have reached its worker. So after a first loss, which puts the candidate under
// a confirmed start, only those count that came after the worker said that it was starting.
void lease_lose(struct scheduler *sched, struct worker_state *worker)
{
    if (worker->lease.id && worker->lease.kind == ORDER_TRIAL && !worker->waiting) {
        worker->lost_lease = worker->lease.id;
        worker->lost_candidate = worker->lease.candidates[0]->id;
        worker->loss_was_counted =
            worker->lease.started || worker->lease.candidates[0]->lost_workers == 0;
        if (worker->loss_was_counted) {
            count_lost_worker(sched, worker);
        }
    } else if (worker->lease.id && worker->lease.kind == ORDER_FINAL) {
        worker->lease.task->finals++;
    } else if (worker->lease.id && worker->lease.kind == ORDER_AUDIT && !worker->waiting) {
        audits_take_loss(worker->lease.candidates[0]);
    }
    lease_close(sched, worker);
}

static bool awaits_worker(const struct candidate *candidate)
{
    ptrdiff_t place = pipeline_place(candidate);
    return place >= 0 && candidate->state == CANDIDATE_READY &&
           (place == 0 || candidate->task->counts[OUTCOME_OK] > 0);
}

// The same process is back, so it was the link that failed, and not the candidate.
void lease_regain(struct scheduler *sched, struct worker_state *worker, uint64_t lease)
{
    struct candidate *candidate =
        worker->lost_lease ? find_by_id(&sched->candidates_by_id, worker->lost_candidate) : NULL;
    if (candidate && worker->loss_was_counted && candidate->lost_workers > 0) {
        candidate->lost_workers--;
    }
    if (candidate && lease == worker->lost_lease && awaits_worker(candidate)) {
        lease_open(sched, worker,
                   (struct lease){lease, ORDER_TRIAL, candidate->task, {candidate}, .count = 1});
    }
    worker->lost_lease = 0;
}

static void take_fault(struct scheduler *sched, struct worker_state *worker, const char *message)
{
    struct task *task = worker->lease.task;
    bool was_sound = worker->faults++ == 0 && worker->trials > 0;
    worker->rest_until = sched->now + (uint64_t)fmin(LONGEST_REST_MS, 25 * exp2(worker->faults));
    task_fault(sched, task, FAULTS_A_WORKER * task->pool->present, message);
    if (was_sound && worker->lease.kind == ORDER_TRIAL) {
        count_lost_worker(sched, worker);
    }
}

static void take_trial(struct scheduler *sched, struct worker_state *worker,
                       const struct outcome *outcome)
{
    struct task *task = worker->lease.task;
    struct candidate *candidate = worker->lease.candidates[0];
    worker->trials++;
    running_mean(&task->run_ms, outcome->wall_ms);
    if (outcome->status == OUTCOME_OK && !isnan(outcome_spread(outcome))) {
        running_mean(&task->spread, outcome_spread(outcome));
    }
    task->spent_ms += outcome->wall_ms;
    pace_take_trial(task, worker->id, candidate, outcome);

    const struct known_trial trial = {.status = outcome->status,
                                      .time_ns = outcome->time_ns,
                                      .metrics = outcome->metrics,
                                      .launch = candidate->launch,
                                      .incumbent = worker->lease.incumbent};
    const struct trial_result result = {outcome, worker->id, pace_of(task, worker->id),
                                        .incumbent = worker->lease.incumbent};
    trial_finish(sched, candidate, &result);
    duplicates_remember(task, &trial, outcome->message);
    duplicates_resolve(sched, task, &trial.launch);
}

static void take_calibration_run(struct scheduler *sched, struct worker_state *worker,
                                 const struct outcome *outcome)
{
    pace_take_calibration_run(sched, worker, outcome);
    if (!outcome_has_time(outcome->status)) {
        proofs_take_failure(sched, worker, outcome);
    }
}

static void take_report(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report)
{
    const struct lease *lease = &worker->lease;
    if (report->kind == REPORT_BAD_WORKLOAD) {
        xstrset(&lease->task->failure, report->message ? report->message : "the reference failed");
    } else if (lease->kind == ORDER_TRIAL) {
        take_trial(sched, worker, &report->outcomes[0]);
    } else if (lease->kind == ORDER_CALIBRATION) {
        take_calibration_run(sched, worker, &report->outcomes[0]);
    } else if (lease->kind == ORDER_AUDIT) {
        audits_take_report(sched, worker, report);
    } else {
        leaders_take_final(sched, worker, report);
    }
}

double report_wall_ms(const struct report *report)
{
    double wall_ms = 0;
    for (size_t i = 0; i < report->outcome_count; i++) {
        wall_ms += fmax(report->outcomes[i].wall_ms, 0.1);
    }
    return wall_ms;
}

// It came back, so the workers that were lost while it ran were lost by chance.
static void forget_losses(struct scheduler *sched, const struct lease *lease)
{
    struct candidate *candidate = lease->candidates[0];
    if (lease->kind == ORDER_TRIAL) {
        sched->results++;
        sched->chance_losses += candidate->lost_workers;
    }
    candidate->lost_workers = 0;
    candidate->lost_several = false;
}

// It has an outcome for each candidate, and none but an audit's lacks the objective's metric.
static bool is_complete(const struct lease *lease, const struct report *report)
{
    bool complete = report->outcome_count == lease->count;
    for (size_t i = 0; complete && lease->kind != ORDER_AUDIT && i < lease->count; i++) {
        complete = !isnan(outcome_cost(&report->outcomes[i], lease->task->objective));
    }
    return complete;
}

void lease_report(struct scheduler *sched, struct worker_state *worker, const struct report *report)
{
    const struct lease *lease = &worker->lease;
    if (report->kind == REPORT_WANTS_SANITIZED && lease->kind == ORDER_AUDIT &&
        !lease->task->audits.sanitized) {
        audits_build_sanitized(lease->candidates[0]);
    } else if (report->kind == REPORT_FAULT || report->kind == REPORT_WANTS_SANITIZED ||
               (report->kind == REPORT_MEASURED && !is_complete(lease, report))) {
        take_fault(sched, worker, report->message);
    } else {
        worker->faults = 0;
        worker->lease.task->job->used_ms += report_wall_ms(report);
        forget_losses(sched, &worker->lease);
        if (trust_admits(sched, worker, report)) {
            take_report(sched, worker, report);
        }
    }
    lease_close(sched, worker);
}
