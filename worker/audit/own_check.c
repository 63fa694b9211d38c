// Guards against what the spec's own check may overlook.
#include <math.h>

#include "schema/records/elements.h"
#include "worker/audit/state.h"

void audit_time_check(struct audit *audit, const struct audit_subject *tuned)
{
    struct dataset *dataset = tuned->dataset;
    if (dataset->workload.has_check && dataset->reference_ns == 0 &&
        ((tuned->baseline && audit_call(audit, tuned, tuned->baseline, NULL)) ||
         audit_call(audit, tuned, tuned->contender, NULL))) {
        dataset->reference_ns = audit->run.lap.call_ns + audit->run.check_ns;
        dataset->float_flags = audit->run.float_flags;
    }
}

void audit_test_check(struct audit *audit, const struct audit_subject *subject)
{
    if (subject->dataset->workload.has_check && !audit->check_can_fail) {
        audit->check_can_fail = !audit_call(audit, subject, subject->contender,
                                            &(struct call_pattern){.skips_call = true});
    }
}

void audit_refuse_idle_check(struct audit *audit)
{
    const struct workload *workload = &audit->tuned->workload;
    bool judges_alone = false;
    for (size_t i = 0; i < workload->arg_count; i++) {
        judges_alone |= workload->args[i].left_to_check;
    }
    if (judges_alone && !audit->check_can_fail && !audit->is_over) {
        error_set(audit->err, ERROR_INPUT,
                  "the check returns 0 even if the kernel is not called, so a candidate that skips "
                  "work would pass. Have it return 1 when an output is wrong");
        audit_end(audit, REPORT_BAD_WORKLOAD);
    }
}

// `fabs(got - wanted) > limit` is false for a NaN.
bool outputs_lack_stray_nan(const struct dataset *dataset, struct error *why)
{
    bool is_known = digest_is_set(&dataset->workload.reference.artifact);
    for (size_t i = 0; is_known && !dataset->has_infinities && i < dataset->workload.arg_count;
         i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        bool may_have =
            arg->left_to_check && arg_is_output(arg) && element_infos[arg->type].is_real;
        for (size_t at = 0; may_have && at < arg->count; at++) {
            if (isnan(element_load(arg->type, dataset->args[i].live.data, at))) {
                return error_input(why, "'%s' has NaN at index %zu, which the check overlooks",
                                   arg->name, at);
            }
        }
    }
    return true;
}
