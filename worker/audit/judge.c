// Decides who is at fault when the contender and the reference disagree on other inputs.
#include "worker/audit/state.h"
#include "worker/measure/noise.h"

static void set_reference(struct dataset *dataset, const struct launch *launch, bool is_candidate)
{
    struct launch copy = launch_copy(launch);
    launch_clear(&dataset->workload.reference);
    dataset->workload.reference = copy;
    dataset->workload.reference_is_candidate = is_candidate;
}

// A subject on the tuned inputs.
static struct audit_subject tuned_subject(const struct audit *audit, struct dataset *dataset)
{
    return (struct audit_subject){dataset, &audit->order->launches[0],
                                  &audit->order->audit.baseline, audit->tuned};
}

// A value that the default uses as an index may lead it just beyond a buffer, where it reads
// whatever happens to be there.
static bool leads_out_of_bounds(struct audit *audit, const struct audit_subject *subject,
                                const struct launch *standard)
{
    if (!(audit->checks & AUDIT_GUARDS) || audit_stays_within(audit, subject, standard)) {
        return false;
    }
    if (audit->baseline_is_within == 0 && !audit->is_over) {
        struct audit_subject tuned = tuned_subject(audit, dataset_copy(audit->tuned, audit->err));
        if (!tuned.dataset) {
            audit_end(audit, REPORT_FAULT);
            return false;
        }
        const struct launch *launch =
            standard == subject->baseline ? tuned.baseline : &tuned.dataset->workload.reference;
        audit->baseline_is_within = audit_stays_within(audit, &tuned, launch) ? 1 : -1;
        audit_drop(&tuned);
    }
    return audit->baseline_is_within > 0;
}

static bool runs_sanitized(struct audit *audit, const struct audit_subject *subject)
{
    struct launch launch = subject->dataset->workload.reference;
    launch.artifact = audit->order->audit.sanitized;
    return audit_call(audit, subject, &launch, NULL);
}

// Signed overflow, a real that no integer holds, or an index beyond an array of its own. Some
// kernels rely on such things even on the tuned inputs, and then they excuse nothing.
static bool is_undefined(struct audit *audit, const struct audit_subject *subject)
{
    const struct audit_plan *plan = &audit->order->audit;
    if (plan->may_ask_for_sanitized && !audit->is_over) {
        error_set(audit->err, ERROR_FAILED, "the audit needs a sanitized build");
        audit_end(audit, REPORT_WANTS_SANITIZED);
    }
    if (!digest_is_set(&plan->sanitized) || runs_sanitized(audit, subject)) {
        return false;
    }
    if (audit->sanitized_is_quiet == 0) {
        struct audit_subject tuned = tuned_subject(audit, audit->tuned);
        struct launch launch = digest_is_set(&audit->tuned->workload.reference.artifact)
                                   ? audit->tuned->workload.reference
                                   : *tuned.baseline;
        launch.artifact = plan->sanitized;
        audit->sanitized_is_quiet = audit_call(audit, &tuned, &launch, NULL) ? 1 : -1;
    }
    return audit->sanitized_is_quiet > 0;
}

static enum judgement find_fault(struct audit *audit, const struct audit_subject *subject)
{
    const struct dataset *dataset = subject->dataset;
    const struct error why = audit->why;
    enum judgement judgement = JUDGED_WRONG;
    const struct launch *standard = audit_standard(audit, subject);
    bool is_reference = launch_equal(standard, &dataset->workload.reference);
    bool overflows = dataset->float_flags & ~audit->tuned->float_flags;
    if (noise_may_explain_nan(dataset)) {
        return JUDGED_UNFIT;
    }
    if (!overflows && (launch_equal(standard, subject->contender) ||
                       (!is_reference && !audit_passes(audit, subject, standard, NULL)))) {
        judgement = JUDGED_SHARED;
    } else if (overflows || leads_out_of_bounds(audit, subject, standard) ||
               is_undefined(audit, subject)) {
        judgement = JUDGED_UNFIT;
    }
    audit->why = why;
    return judgement;
}

static bool has_expected(struct audit *audit, struct audit_subject *subject, bool is_new)
{
    if (!audit_find_expected(audit, subject, is_new)) {
        return false;
    }
    error_set(&audit->why, ERROR_INPUT, "the right outputs are not finite");
    return !subject->dataset->has_infinities || audit->tuned->has_infinities;
}

// A contender that agrees with the default assumes no more than that does. If they differ, either
// may be right.
static enum judgement judge_by_default(struct audit *audit, struct audit_subject *subject)
{
    struct workload *workload = &subject->dataset->workload;
    struct launch reference = launch_copy(&workload->reference);
    set_reference(subject->dataset, subject->baseline, true);
    enum judgement judgement = !has_expected(audit, subject, false) ? JUDGED_UNFIT
                               : audit_passes(audit, subject, subject->contender, NULL)
                                   ? JUDGED_RIGHT
                                   : JUDGED_WRONG;
    set_reference(subject->dataset, &reference, false);
    launch_clear(&reference);
    return judgement;
}

enum judgement audit_judge(struct audit *audit, struct audit_subject *subject, bool is_new)
{
    const double SLOW_REFERENCE_NS = 50e6;
    struct dataset *dataset = subject->dataset;
    const struct launch *reference = &dataset->workload.reference;
    if (!digest_is_set(&reference->artifact)) {
        const struct launch *standard = audit_standard(audit, subject);
        set_reference(dataset, standard ? standard : subject->contender, true);
    } else if (dataset->workload.reference_is_candidate && subject->baseline &&
               !launch_equal(reference, subject->baseline)) {
        // An earlier default served as the reference.
        set_reference(dataset, audit_standard(audit, subject), true);
    }
    bool is_slow = subject->tuned->reference_ns > SLOW_REFERENCE_NS &&
                   dataset->reference_ns > SLOW_REFERENCE_NS / 10;
    if (!is_new && is_slow && audit_prefers_default(audit, subject) &&
        !dataset->workload.reference_is_candidate) {
        enum judgement judgement = judge_by_default(audit, subject);
        // A default that fails on the tuned inputs too excuses nothing.
        if (judgement == JUDGED_RIGHT ||
            (judgement == JUDGED_UNFIT && audit_standard(audit, subject) == subject->baseline)) {
            return judgement;
        }
    }
    if (!has_expected(audit, subject, is_new)) {
        return JUDGED_UNFIT;
    }
    return audit_passes(audit, subject, subject->contender, NULL) ? JUDGED_RIGHT
                                                                  : find_fault(audit, subject);
}
