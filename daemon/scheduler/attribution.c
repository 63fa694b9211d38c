// An order that fails is repeated on another worker, as a control. If it fails there too, that
// counts. If it passes, either the first worker is faulty or the failure comes and goes, so the
// order is repeated further, each time on the suspect or on a control, by lot. A failure of the
// configuration's soon shows on a control too; one that keeps to the suspect is the suspect's.
//
// No report is kept: the one that ends a dispute is taken like any other.
#include <math.h>

#include "base/sandbox/sandbox_policy.h"
#include "daemon/scheduler/disputes.h"
#include "schema/records/shortage.h"

enum {
    MOST_UNPROVEN = 3, // Workers that an order is tried on, while none can prove itself.
    FEWEST_PASSES = 3,
    QUIET_REPEATS = 200, // A suspect that gets through this many, or this long, is let be.
    QUIET_MS = 3000,
};

static const double SUSPECTS_SHARE = 1.0 / 3; // Of the repeats.
static const double LEAST_CHANCE = 2e-4; // Failures that are less likely by lot are the suspect's.

unsigned report_failures(const struct report *report)
{
    unsigned failures = report->kind == REPORT_BAD_WORKLOAD;
    for (size_t i = 0; report->kind == REPORT_MEASURED && i < report->outcome_count; i++) {
        failures |= (unsigned)!outcome_has_time(report->outcomes[i].status) << i;
    }
    return failures;
}

static void note_witness(const struct worker_state *worker, unsigned failures, bool confirms)
{
    for (size_t i = 0; i < worker->lease.count; i++) {
        if (failures >> i & 1) {
            witness_note(worker->lease.candidates[i], worker, confirms);
        }
    }
}

// True if the failure counts at once.
static bool accuse(struct scheduler *sched, struct worker_state *worker,
                   const struct report *report, unsigned failures)
{
    if (!workers_have_other(sched, worker->lease.task, &worker->ref, 1)) {
        note_witness(worker, failures, false);
        return true;
    }
    struct dispute *dispute = dispute_open(&worker->lease, &worker->ref, failures);
    if (report->kind == REPORT_MEASURED) {
        dispute->first = outcome_copy(&report->outcomes[0]);
    }
    return false;
}

// Each failure that comes and goes is one more occasion for bad luck, so it raises the bar.
static bool is_faulty(const struct task *task, const struct track_record *record)
{
    double occasions = 1 + (double)task->job->flaky_failures;
    return pow(SUSPECTS_SHARE, record->lone_failures) * occasions * occasions < LEAST_CHANCE;
}

static void set_suspect_aside(struct scheduler *sched, struct worker_state *suspect,
                              const struct report *report)
{
    const struct outcome *outcome = report->kind == REPORT_MEASURED ? report->outcomes : NULL;
    size_t at = (size_t)__builtin_ctz(report_failures(report));
    char *cause = outcome ? outcome_cause(outcome[at].status, outcome[at].message)
                          : outcome_cause(OUTCOME_CRASH, report->message);
    char *reason = xformat("it keeps failing on what other workers pass, such as %s (%s)",
                           suspect->lease.candidates[at]->config, cause);
    worker_set_aside(sched, suspect, reason);
    free(reason);
    free(cause);
}

static void take_suspects_report(struct scheduler *sched, struct dispute *dispute,
                                 struct worker_state *suspect, const struct report *report)
{
    struct task *task = dispute->order.task;
    struct track_record *record = track_record_of(task, suspect->id);
    dispute->suspect_passed = !report_failures(report);
    record->lone_failures += !dispute->suspect_passed;
    if (!dispute->suspect_passed && is_faulty(task, record) &&
        !agreement_is_pending(task, record)) {
        set_suspect_aside(sched, suspect, report);
    }
}

// The leader may be at fault, so its accusers move on to the next one, as the last control does.
static void count_failed_proofs(const struct scheduler *sched, const struct dispute *dispute,
                                const struct worker_state *control)
{
    for (size_t i = 0; i < dispute->accuser_count; i++) {
        const struct worker_state *accuser =
            worker_resolve(sched, dispute->order.task, &dispute->accusers[i]);
        if (accuser && accuser != control) {
            track_record_of(dispute->order.task, accuser->id)->failed_proofs++;
        }
    }
}

// True if that ends the dispute.
static bool take_control_failure(struct scheduler *sched, struct dispute *dispute,
                                 struct worker_state *control, unsigned failures)
{
    struct task *task = dispute->order.task;
    if (failures & ~dispute->failures) { // Other finalists, so it is the control's accusation.
        dispute->failures |= failures;
        dispute->accusers[0] = control->ref;
        dispute->accuser_count = 1;
        dispute->passes = 0;
        dispute->is_suspects_turn = false;
        return false;
    }
    bool confirms = track_record_of(task, control->id)->is_proven;
    if (confirms && dispute->passes > 0) {
        const struct worker_state *suspect = dispute_suspect(sched, dispute);
        task->job->flaky_failures++;
        track_record_of(task, suspect ? suspect->id : control->id)->lone_failures = 0;
    }
    *ARRAY_PUSH(dispute->accusers, dispute->accuser_count) = control->ref;
    bool ends = confirms || !dispute_has_control(sched, dispute) ||
                (!proofs_are_possible(task) && dispute->accuser_count >= MOST_UNPROVEN);
    if (ends) {
        note_witness(control, failures, confirms);
    }
    if (ends && !confirms && dispute->order.kind == ORDER_CALIBRATION) {
        count_failed_proofs(sched, dispute, control);
    }
    return ends;
}

// Sound workers differ over a trial that comes near a limit, or that needs a grant.
static bool is_explained(const struct dispute *dispute, const struct worker_state *control,
                         const struct outcome *pass)
{
    const struct outcome *first = &dispute->first;
    return dispute->order.kind == ORDER_TRIAL &&
           (shortage_is_named(first->message) || sandbox_denial_is_named(first->message) ||
            (first->status == OUTCOME_TIMEOUT &&
             2 * outcome_sample_cost_ms(pass) > first->wall_ms) ||
            (first->status == OUTCOME_CRASH &&
             shortage_has_eased(dispute->accusers[0].memory_limit, control->ref.memory_limit)));
}

// True if that ends the dispute. One whose suspect goes on failing is never given up.
static bool take_control_pass(struct scheduler *sched, struct dispute *dispute,
                              const struct worker_state *control, const struct report *report)
{
    struct task *task = dispute->order.task;
    const struct worker_state *suspect = dispute_suspect(sched, dispute);
    const struct track_record *record = suspect ? track_record_of(task, suspect->id) : NULL;
    bool is_cleared = !record || (dispute->suspect_passed &&
                                  (record->quiet_ms >= QUIET_MS ||
                                   record->quiet_repeats >= QUIET_REPEATS || task->out_of_time));
    return is_explained(dispute, control, &report->outcomes[0]) ||
           (++dispute->passes >= FEWEST_PASSES && is_cleared);
}

static void count_repeat(const struct scheduler *sched, const struct dispute *dispute,
                         const struct report *report)
{
    const struct worker_state *suspect = dispute_suspect(sched, dispute);
    if (suspect) {
        struct track_record *record = track_record_of(dispute->order.task, suspect->id);
        record->quiet_repeats++;
        record->quiet_ms += report_wall_ms(report);
    }
}

bool disputes_admit(struct scheduler *sched, struct worker_state *worker,
                    const struct report *report)
{
    struct dispute *dispute = dispute_find(worker->lease.candidates[0], worker->lease.kind);
    unsigned failures = report_failures(report);
    if (dispute && !worker->lease.is_repeat) {
        return false; // It was sent before the dispute began.
    }
    if (agreement_upholds(worker, report)) {
        note_witness(worker, failures, true);
        if (dispute) {
            dispute_close(sched, dispute);
        }
        return true;
    }
    if (!dispute) {
        return !failures || accuse(sched, worker, report, failures);
    }
    count_repeat(sched, dispute, report);
    bool ends = false;
    dispute->is_suspects_turn = rng_unit(&sched->rng) < SUSPECTS_SHARE;
    if (dispute_has_accuser(sched, dispute, worker)) {
        take_suspects_report(sched, dispute, worker, report);
    } else {
        dispute->last_control = worker->id;
        ends = failures ? take_control_failure(sched, dispute, worker, failures)
                        : take_control_pass(sched, dispute, worker, report);
    }
    dispute->is_suspects_turn &= dispute->passes > 0;
    if (ends) {
        dispute_close(sched, dispute);
    }
    return ends;
}
