// What the scheduler asks its caller to do. Each action is about one task.
#pragma once

#include "schema/records/order.h"

enum {
    SCHEDULER_LEADERS = 8 // The best trials that a task keeps at hand.
};

// Each names the member of `struct action` that it sets.
enum action_kind {
    ACTION_ASK,     // `wanted`: so many proposals.
    ACTION_TELL,    // `tell`.
    ACTION_DISCARD, // `candidate`: it is invalid.
    ACTION_BUILD,   // `build`.
    ACTION_RELEASE, // `candidate`, with no config: drop its artifact, or cancel its build.
    ACTION_REFERENCE_CANDIDATE, // `candidate`: its outputs are the reference from now on.
    ACTION_ORDER,               // `order`.
    ACTION_RECORD,              // `record`.
    ACTION_AUDITED,             // `audited`. A failure is then recorded too.
    ACTION_SETTLE,              // `settle`.
    ACTION_NOTE,                // `note`, for the user.
    ACTION_DISTRUST,            // `distrust`: a worker's stored verdicts are to be measured again.
    ACTION_TASK_END,            // `end`. The task's last action.
    ACTION_KIND_COUNT,
};

enum ending {
    ENDING_DONE,
    ENDING_CANCELLED,
    ENDING_FAILED,
    ENDING_DOUBTED,   // The other candidates outvoted the reference candidate.
    ENDING_AGAIN,     // It is to be started again, from what the store holds.
    ENDING_OVERRULED, // By the new default. It is to be started again, from nothing.
};

static inline bool ending_restarts(enum ending ending)
{
    return ending == ENDING_AGAIN || ending == ENDING_OVERRULED;
}

struct task_progress {
    uint64_t counts[OUTCOME_STATUS_COUNT];
    char *best_config; // Null until a trial is ok.
    double best_cost;
};

struct candidate_ref {
    uint64_t id;
    const char *config;
};

struct tell_action {
    struct candidate_ref candidate;
    enum outcome_status status;
    double cost; // On one scale for all workers.
    double wall_ms;
    double excess; // From limits_excess().
};

struct build_action {
    struct candidate_ref candidate;
    bool for_audit; // Build it together with all that its audit needs.
    bool sanitized; // That includes the sanitized artifact.
};

struct order_action {
    uint64_t worker;
    uint64_t lease;
    enum order_kind kind;
    uint64_t candidates[SCHEDULER_LEADERS];
    size_t count;
    double incumbent_ns;
    bool promising;
    bool confirm_start;       // The worker is to send a heartbeat before it starts.
    uint64_t audit_budget_ms; // For an audit's checks beyond the essential ones.
    uint64_t final_limit_ms;  // The longest that a final may take. 0 for no limit.
};

struct record_action {
    struct candidate_ref candidate;
    struct outcome outcome;
    uint64_t worker;     // 0 for a trial that reached none.
    double memory_limit; // Of the worker that saw a failure.
    bool confirmed;
    bool failed_audit;
    const char *incumbent;
    struct task_progress progress;
};

struct audited_action {
    const char *config;
    bool passed;
    const struct audit_findings *findings;
};

struct settle_action {
    double from_cost;
    double winner_cost;
    const char *pruned; // Null, or a configuration that ranks at that cost, whatever its own.
};

struct distrust_action {
    uint64_t worker;
    bool failures_only; // Otherwise it has been set aside.
    const char *note;   // May be null.
};

struct end_action {
    enum ending ending;
    const char *text; // A restart may lack it.
};

struct action {
    enum action_kind kind;
    uint64_t task;
    union {
        struct {
            size_t wanted;
            bool is_late;     // Little of the budget is left.
            double tolerance; // As search_set_tolerance() takes it.
        };
        struct candidate_ref candidate;
        struct tell_action tell;
        struct build_action build;
        struct order_action order;
        struct record_action record;
        struct audited_action audited;
        struct settle_action settle;
        const char *note;
        struct distrust_action distrust;
        struct end_action end;
    };
};
