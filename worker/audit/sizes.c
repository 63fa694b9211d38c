// Calls the contender on other values of the sizes that it takes at run time.
#include <math.h>

#include "worker/audit/state.h"
#include "worker/measure/memory.h"

struct size_sweep {
    struct audit *audit;
    const struct audit_subject *tuned;
    bool has_passed;
    double passed_bytes; // Of the latest size that passed, and what these took on it.
    double reference_ns;
    double contender_ns;
    struct strings unfit; // The shapes on which the default fails.
};

static void note_failure(struct size_sweep *sweep, const struct audit_size *size, bool is_wrong)
{
    struct audit_findings *findings = &sweep->audit->report->audit;
    if (size->is_for_library &&
        (!findings->failed_size || (is_wrong && !findings->is_wrong_on_size))) {
        free(findings->failed_size);
        findings->failed_size = xformat("on %s, %.2000s", size->shape, sweep->audit->why.message);
        findings->is_wrong_on_size = is_wrong;
    }
}

// The first size that passes is a small one, on which the other ways cost little.
static void go_further(struct size_sweep *sweep, struct audit_subject *subject, const char *shape)
{
    struct audit *audit = sweep->audit;
    audit->can_fail |= outputs_can_tell(subject->dataset, NULL);
    audit_buffer_ends(audit, subject, shape);
    if (!sweep->has_passed && (subject->baseline || !sweep->tuned->baseline)) {
        sweep->has_passed = true;
        audit_state_across_sizes(audit, subject, sweep->tuned);
        audit_values(audit, subject, NULL);
    }
}

static void judge_size(struct size_sweep *sweep, struct audit_subject *subject,
                       const struct audit_size *size)
{
    struct audit *audit = sweep->audit;
    enum judgement judgement = audit_judge(audit, subject, true);
    enum outcome_status status = audit->run.outcome.status;
    if (judgement == JUDGED_RIGHT) {
        sweep->passed_bytes = dataset_estimate_bytes(&size->workload);
        sweep->reference_ns = subject->dataset->reference_ns;
        sweep->contender_ns = audit->run.lap.call_ns;
        go_further(sweep, subject, size->shape);
        audit->report->audit.sizes_passed += size->is_for_library && !audit->is_over;
    } else if (judgement == JUDGED_WRONG) {
        char *way = xformat("on %s", size->shape);
        note_failure(sweep, size, true);
        audit_reject(audit, way, "if programs pass no such size, rule it out in \"constraints\"",
                     &audit->why);
        free(way);
    } else if (judgement == JUDGED_SHARED || status != OUTCOME_TIMEOUT) {
        bool is_own = subject->dataset->workload.reference_is_candidate && status != OUTCOME_OK;
        note_failure(sweep, size, judgement == JUDGED_SHARED || is_own);
        strings_add(&sweep->unfit, size->shape);
    }
}

// A run's time is taken to grow with the square of the buffers.
static double scaled_ns(double known_ns, double growth)
{
    return known_ns * growth * fmax(growth, 1);
}

// Well beyond the tuned size, a contender may be far slower than the reference, as a simple sort
// is.
static double expected_ns(const struct size_sweep *sweep, double bytes)
{
    const struct dataset *tuned = sweep->audit->tuned;
    double growth = bytes / dataset_estimate_bytes(&tuned->workload);
    double ns = scaled_ns(tuned->reference_ns, growth);
    if (sweep->passed_bytes > 0) {
        double since = bytes / sweep->passed_bytes;
        ns = fmin(ns, scaled_ns(sweep->reference_ns, since)) +
             (growth > 2 ? scaled_ns(sweep->contender_ns, since) : 0);
    }
    return ns + bytes;
}

// A quick size is tried whatever the budget. None is on a device, where it may need a build.
static bool is_affordable(const struct audit *audit, double cost_ns)
{
    const double QUICK_NS = 30e6;
    return (cost_ns < QUICK_NS && !backend_named(audit->tuned->workload.backend)->is_gpu) ||
           audit_has_time(audit, cost_ns);
}

static bool is_due(const struct size_sweep *sweep, const struct audit_size *size)
{
    const struct audit *audit = sweep->audit;
    double bytes = dataset_estimate_bytes(&size->workload);
    return !audit->is_over && bytes < memory_available() / 2 &&
           (size->kind == AUDIT_SIZE_ESSENTIAL ||
            (size->kind == AUDIT_SIZE_ROUND ? sweep->unfit.count > 0
                                            : is_affordable(audit, expected_ns(sweep, bytes))));
}

static void try_size(struct size_sweep *sweep, const struct audit_size *size)
{
    struct audit *audit = sweep->audit;
    struct audit_subject subject = {
        dataset_new(&audit->tuned->id, &size->workload, audit->runner->files, audit->err),
        &size->contender,
        digest_is_set(&size->baseline.artifact) ? &size->baseline : NULL,
        audit->tuned,
    };
    if (!subject.dataset) {
        audit_end(audit, REPORT_FAULT);
        return;
    }
    judge_size(sweep, &subject, size);
    audit_drop(&subject);
}

void audit_sizes(struct audit *audit, const struct audit_subject *tuned)
{
    const size_t MOST_NAMED = 4;
    const struct audit_plan *plan = &audit->order->audit;
    struct size_sweep sweep = {audit, tuned, .has_passed = false};
    for (int is_round = 0; is_round < 2; is_round++) {
        for (size_t i = 0; audit->checks & AUDIT_SIZES && i < plan->size_count; i++) {
            const struct audit_size *size = &plan->sizes[i];
            if ((size->kind == AUDIT_SIZE_ROUND) == is_round && is_due(&sweep, size)) {
                try_size(&sweep, size);
            }
        }
    }
    if (sweep.unfit.count > 0) {
        struct strings named = sweep.unfit;
        named.count = named.count < MOST_NAMED ? named.count : MOST_NAMED;
        char *shapes = strings_join(&named, "; ");
        audit_assume(audit, "it must not be called on sizes where the default fails, such as %s",
                     shapes);
        free(shapes);
    }
    strings_clear(&sweep.unfit);
}
