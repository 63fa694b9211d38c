// A task's best trials, their final and their audits.
#pragma once

#include "daemon/scheduler/candidate.h"

struct worker_state;

struct leader {
    struct candidate *candidate;
    double scaled_cost; // Comparable among workers.
    double cost;        // As measured.
    double time_ns;
    double run_ms;  // What each of its samples cost.
    bool is_stored; // It is from before the task's start.
    bool rough;     // It ran once, which noise may have slowed.
    bool settled;   // It has met the best in a final, or was stored behind one that had.
};

struct audits {
    bool enabled;
    bool sanitized; // A worker has asked for the sanitized artifact.
    struct leader
        current; // A copy of the leader under audit, with a candidate of its own, or none.
    struct leader fallback; // The first ok trial, for when no time is left to find a better one.
    double first_ok_ns;     // Its time, even where there are no audits.
    struct map verdicts;    // By configuration.
    uint64_t passes;
    uint64_t failures;
    double mean_ms; // Of a pass.
    double spent_ms;
};

static inline void leader_release(struct scheduler *sched, struct leader *held)
{
    if (held->candidate) {
        candidate_release(sched, held->candidate);
    }
    *held = (struct leader){0};
}

static inline bool leader_is_of(const struct leader *leader, const char *config)
{
    return leader->candidate && strcmp(leader->candidate->config, config) == 0;
}

// leaders.c: the best trials, and their final.
void leaders_add(struct scheduler *sched, struct task *task, struct leader leader);
void leaders_remove(struct scheduler *sched, struct task *task, const char *config);

// Its candidate is new, and is to be released.
struct leader leader_from_store(struct scheduler *sched, struct task *task,
                                const struct known_trial *trial);

// How many of the leaders are owed a final, if time allows. 0 if none is.
size_t leaders_in_contention(const struct task *task);
void leaders_take_final(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report);
bool leaders_include(const struct task *task, const struct candidate *candidate);

// The leader that the worker ran as a calibration run has failed, and not through the worker's
// fault.
void leaders_take_failure(struct scheduler *sched, const struct worker_state *worker,
                          const struct outcome *outcome);

// audits.c: which trials are audited, and when.
void audits_start(struct scheduler *sched, struct task *task, const struct task_start *start);
void audits_clear(struct scheduler *sched, struct task *task);
void audits_take_first_ok(struct task *task, struct leader leader);
void audits_take_failure(struct scheduler *sched, struct task *task, const char *config,
                         bool of_audit);
void audits_take_report(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report);
void audits_build_sanitized(struct candidate *candidate);
void audits_take_loss(struct candidate *candidate);
bool audit_passed(const struct task *task, const char *config);
bool audit_failed(const struct task *task, const char *config);
uint64_t audit_budget_ms(const struct task *task);
double audit_expected_ms(const struct task *task);

// Starts an audit if one is due. True while the task cannot end for want of one.
bool audits_plan(struct scheduler *sched, struct task *task);

// True once no time is left to replace leaders that failed, and an audited trial or the fallback
// must do.
bool audits_settle_for_less(const struct scheduler *sched, const struct task *task);

// The leader that trials race: an audited one, once any has failed. May be null.
const struct leader *audits_incumbent(const struct task *task);
