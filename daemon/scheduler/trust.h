// Tells a configuration's faults from a worker's.
#pragma once

#include "daemon/scheduler/scheduler.h"

struct dispute;
struct candidate;
struct lease;
struct trial_result;
struct task;
struct worker_state;

// Names a worker that may have left, or have started again as another process.
struct worker_ref {
    uint64_t id;   // 0 for one of an earlier run.
    char name[96]; // Empty if it is unknown.
    double memory_limit;
};

// How one worker has fared on one task.
struct track_record {
    uint64_t worker;
    bool is_proven;         // It has passed a candidate, and has failed no known good one since.
    unsigned failures;      // Since its last pass, as are the next two.
    unsigned cut_offs;      // Trials that it stopped before they had outputs.
    unsigned failed_proofs; // Which no other worker was there to explain.
    unsigned lone_failures; // In disputes, since a failure last turned out to come and go.
    unsigned quiet_repeats; // In disputes against it, since it last failed. And what they cost.
    double quiet_ms;
    struct fingerprint reference_candidate; // Known once another candidate has matched it there.
    unsigned match_attempts;   // Orders since it was seen to differ, while that is unknown.
    struct digest last_passed; // A launch.
};

// The worker that last saw a launch fail.
struct witness {
    bool exists;
    struct worker_ref worker;
    bool confirms; // What another had seen.
};

// A recorded failure that may be the worker's.
struct unconfirmed_failure {
    char *config;
    enum outcome_status status;
    struct worker_ref worker;
    bool failed_audit;
    bool is_confirmed; // So that only more memory could change it.
};

struct trust {
    struct track_record *records;
    size_t record_count;
    size_t spare_proofs; // How many leaders behind the best are wanted for proofs.
    struct dispute **disputes;
    size_t dispute_count;
    struct map witnesses; // The launch of a failure -> who saw it.
    struct unconfirmed_failure *unconfirmed;
    size_t unconfirmed_count;
    uint64_t reviewed_at; // The pool's `arrivals` when those were looked at. 0 to look again.
    bool is_split; // Workers differ on the reference candidate's outputs, and none has a majority.
    bool lost_worker; // One that served the task has been set aside.
};

// trust.c
// Null only if trust_offer() adds no order to the usual ones.
const struct candidate *trust_next_to_run(const struct task *task);

// What the worker is to do in place of the task's `usual` order for it, which may be empty.
struct lease trust_offer(const struct scheduler *sched, struct task *task,
                         const struct worker_state *worker, struct lease usual);

// For every report but a fault's. False if it does not count, since its order is to be repeated.
bool trust_admits(struct scheduler *sched, struct worker_state *worker,
                  const struct report *report);

// True if the task is to start again, to measure a faulty worker's verdicts anew.
bool trust_review(struct scheduler *sched, struct task *task);
void trust_clear(struct scheduler *sched, struct task *task);

// peers.c: workers that can check each other.
struct worker_ref worker_ref_of(uint64_t id, const char *name, double memory_limit);

// True if it can be expected to take an order of this task and to report on it.
bool worker_is_able(const struct worker_state *worker, const struct task *task);

// The able worker that `ref` names, or null.
struct worker_state *worker_resolve(const struct scheduler *sched, const struct task *task,
                                    const struct worker_ref *ref);

// True if `worker` measures on the device of one of these.
bool worker_is_among(const struct scheduler *sched, const struct task *task,
                     const struct worker_state *worker, const struct worker_ref *refs,
                     size_t count);

// True if an able worker measures on another device than all of these.
bool workers_have_other(const struct scheduler *sched, const struct task *task,
                        const struct worker_ref *refs, size_t count);

// Takes it off its pool for a while, and has its verdicts measured again.
void worker_set_aside(struct scheduler *sched, struct worker_state *worker, const char *reason);

// proofs.c: a worker passes a known good candidate before its verdicts count.
struct track_record *track_record_find(const struct task *task, uint64_t worker);
struct track_record *track_record_of(struct task *task, uint64_t worker);
bool proofs_are_possible(const struct task *task);
bool proof_is_due(const struct task *task, const struct worker_state *worker);

// True if the worker's last verdicts, or any worker's, await a proof before the task may close.
bool proof_is_owed(const struct task *task, const struct worker_state *worker);
bool proofs_may_be_owed(const struct task *task);
bool proofs_are_owed(const struct scheduler *sched, const struct task *task);

// The place of the leader on which the worker is to prove itself.
size_t proof_leader(const struct task *task, const struct worker_state *worker);

// How many leaders are to be built for proofs, or `otherwise` if that is more.
size_t proofs_need_leaders(const struct task *task, size_t otherwise);
void proofs_take_report(struct worker_state *worker, const struct report *report);

// For a calibration run that failed, once any dispute is over.
void proofs_take_failure(struct scheduler *sched, struct worker_state *worker,
                         const struct outcome *outcome);

// agreement.c: workers must get the same outputs from the reference candidate.
void agreement_take_report(struct scheduler *sched, struct worker_state *worker,
                           const struct report *report);

// True while a worker that differs tries each leader, to show that its own outputs repeat.
bool agreement_is_pending(const struct task *task, const struct track_record *record);

// True if no other worker's pass could refute this report's failures.
bool agreement_upholds(const struct worker_state *worker, const struct report *report);

// attribution.c: a failure counts once a second worker has seen it.
// A bit for each launch of the report that failed.
unsigned report_failures(const struct report *report);

// As trust_admits().
bool disputes_admit(struct scheduler *sched, struct worker_state *worker,
                    const struct report *report);

// disputes.c: failed orders that are being repeated.
// Starts one over a recorded failure, whose candidate is in the pipeline again.
void dispute_reopen(struct candidate *candidate, const struct worker_ref *accuser);
bool is_disputed(const struct candidate *candidate, enum order_kind kind);

// The candidate of the oldest, or null.
const struct candidate *disputes_first(const struct task *task);

// The order of a dispute that is this worker's to repeat now, or null.
const struct lease *disputes_offer(const struct scheduler *sched, const struct task *task,
                                   const struct worker_state *worker);

// Ends those that no longer matter, or that no worker is left to settle.
void disputes_review(struct scheduler *sched, struct task *task);
void disputes_clear(struct scheduler *sched, struct task *task);

// unconfirmed.c: a failure that one worker alone saw is measured again once there is another.
void witness_note(const struct candidate *candidate, const struct worker_state *worker,
                  bool confirms);
struct witness witness_of(const struct candidate *candidate);

// For each failure that is recorded.
void unconfirmed_take(struct scheduler *sched, const struct candidate *candidate,
                      const struct trial_result *result);
void unconfirmed_start(struct task *task, const struct known_trials *stored);
void unconfirmed_review(struct scheduler *sched, struct task *task);
void unconfirmed_clear(struct task *task);
