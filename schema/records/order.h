// One piece of work for a worker, and what came of it.
#pragma once

#include "schema/records/fingerprint.h"
#include "schema/records/outcome.h"
#include "schema/records/workload.h"

enum order_kind {
    ORDER_TRIAL,       // One candidate, racing `incumbent_ns`.
    ORDER_CALIBRATION, // One known candidate, timed briefly to gauge the worker. No cut-off.
    ORDER_FINAL,       // Several, interleaved and timed with care, with local compilation paused.
    ORDER_AUDIT,       // One contender, called in each way that a program may call the default.
    ORDER_KIND_COUNT,
};

enum audit_size_kind {
    AUDIT_SIZE_ESSENTIAL,
    AUDIT_SIZE_COSTLY, // Only within the budget.
    AUDIT_SIZE_ROUND,  // Only if the default fails on another size.
    AUDIT_SIZE_KIND_COUNT,
};

// The same code on another value of the sizes that it takes at run time.
struct audit_size {
    char *shape; // As --shape takes it.
    enum audit_size_kind kind;
    struct workload workload;
    struct launch contender;
    struct launch baseline; // No artifact if the constraints rule the default out here.
    bool
        is_for_library; // A library could be called on it. Only these count in the findings' sizes.
};

struct audit_plan {
    struct launch baseline; // The default configuration. No artifact if it does not build.

    // The artifact that gives the right outputs, built to trap on undefined behaviour. It is
    // seldom needed, so while `may_ask_for_sanitized` is set it has not been built.
    struct digest sanitized;
    bool may_ask_for_sanitized;

    struct audit_size *sizes;
    size_t size_count;
    double budget_ms; // For checks beyond the essential ones.
};

struct order {
    enum order_kind kind;
    struct digest workload_id; // Equal ids mean equal workloads, so a worker can keep its buffers.
    struct workload workload;
    struct launch *launches;
    size_t launch_count;
    double
        incumbent_ns; // The best time so far, as this worker would measure it. 0 if there is none.
    bool no_cutoff;   // Time it in full, however slow.
    bool discounts_load; // A CPU kernel's time leaves out other programs' turns on its core.
    bool keeps_losers;   // One that is behind is timed briefly, and stays ok.
    struct objective objective;
    bool promising;          // The model rates it highly, so one slow run does not end it.
    uint64_t final_limit_ms; // The longest that a final may take. 0 for no limit.
    struct audit_plan audit;

    // For a shared winner: the same order on each further shape. The report is of their weighted
    // total, as `incumbent_ns` is.
    struct order *other_shapes;
    size_t other_shape_count;
    char *shape; // As shape_text() gives it.
    double weight;
};

enum report_kind {
    REPORT_MEASURED,        // One outcome for each launch.
    REPORT_BAD_WORKLOAD,    // The set-up or reference failed, or its outputs cannot serve.
    REPORT_FAULT,           // Of the surroundings: no memory, a lost helper. Nothing is to blame.
    REPORT_WANTS_SANITIZED, // The audit cannot decide without audit_plan.sanitized.
    REPORT_KIND_COUNT,
};

struct audit_findings {
    char
        *assumptions; // A sentence a line, for each way that both it and the default fail. Or null.
    char *failed_size; // What happened on the first other size that it did not pass, or null.
    bool
        is_wrong_on_size; // There it crashed or gave a wrong answer, and did not just go unchecked.
    uint64_t sizes_passed;
    bool is_own_reference; // The default fails, so it was compared only with itself.
};

// If a reference that is a candidate crashes, hangs or damages its input while it is itself the
// launch, that is its outcome, and not a bad workload.
struct report {
    enum report_kind kind;
    struct outcome *outcomes;
    size_t outcome_count;
    char *message; // Why nothing was measured, and what to do.
    struct audit_findings audit;
    struct fingerprint
        reference_candidate; // Of its outputs, if a candidate serves as the reference.
};

void audit_size_clear(struct audit_size *size);
void audit_plan_clear(struct audit_plan *plan);
struct audit_findings audit_findings_copy(const struct audit_findings *findings);
void audit_findings_clear(struct audit_findings *findings);
void order_clear(struct order *order);
void report_clear(struct report *report);
