// Runs launches for the audit, and records its verdict.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"
#include "worker/audit/state.h"
#include "worker/measure/evidence.h"
#include "worker/measure/expected_outputs.h"

void audit_end(struct audit *audit, enum report_kind kind)
{
    audit->report->kind = audit->is_over ? audit->report->kind : kind;
    audit->is_over = true;
}

void audit_reject(struct audit *audit, const char *way, const char *remedy, const struct error *why)
{
    if (audit->is_over) {
        return;
    }
    char *message = xformat("it fails %s, and the default does not; %s. What happened: %s", way,
                            remedy, why->message);
    audit->report->outcomes[0].status = OUTCOME_WRONG;
    outcome_set_message(&audit->report->outcomes[0], message);
    free(message);
    audit_end(audit, REPORT_MEASURED);
}

void audit_assume(struct audit *audit, const char *format, ...)
{
    char sentence[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(sentence, sizeof sentence, format, args);
    va_end(args);
    if (!audit->is_over && !strings_contain(&audit->assumptions, sentence)) {
        strings_add(&audit->assumptions, sentence);
    }
}

bool audit_has_time(const struct audit *audit, double cost_ns)
{
    return (double)clock_now_ns() + cost_ns < (double)audit->deadline_ns;
}

void audit_drop(struct audit_subject *subject)
{
    dataset_free(subject->dataset);
    subject->dataset = NULL;
}

bool audit_call(struct audit *audit, const struct audit_subject *subject,
                const struct launch *launch, const struct call_pattern *pattern)
{
    const struct workload *workload = &subject->dataset->workload;
    const struct audit_subject *other = pattern ? pattern->other : NULL;
    const struct turn_plan plan = {
        .kind = TURN_REFERENCE,
        .dataset = subject->dataset,
        .launch = launch,
        .timeout_ns = fmax(1e9 * workload->timeout_s, subject->dataset->reference_limit_ns),
        .perform = pattern ? pattern->perform : NULL,
        .tries_longer = pattern && pattern->tries_longer,
        .skips_call = pattern && pattern->skips_call,
        .other = other ? other->dataset : NULL,
        .other_launch = !other                         ? NULL
                        : launch == subject->contender ? other->contender
                        : launch == subject->baseline  ? other->baseline
                                                       : &other->dataset->workload.reference,
    };
    if (audit->is_over) {
        return false;
    }
    enum child_result result = runner_call(audit->runner, &plan, &audit->run, audit->err);
    if (result == CHILD_FAULT) {
        audit_end(audit, REPORT_FAULT);
    } else if (result == CHILD_FAILED) {
        error_set(&audit->why, ERROR_INPUT, "%s", audit->run.outcome.message);
    }
    return result == CHILD_RESTS;
}

static bool verify(struct audit *audit, struct dataset *dataset, const struct launch *launch)
{
    if (dataset_verify(dataset, &audit->why)) {
        return outputs_lack_stray_nan(dataset, &audit->why);
    }
    bool is_excused = false;
    if (!evidence_excuse(dataset, audit->runner, launch, &is_excused, audit->err)) {
        audit_end(audit, REPORT_FAULT);
    }
    return dataset_verify(dataset, &audit->why);
}

bool audit_passes(struct audit *audit, const struct audit_subject *subject,
                  const struct launch *launch, const struct call_pattern *pattern)
{
    const struct audit_subject *other = pattern ? pattern->other : NULL;
    return audit_call(audit, subject, launch, pattern) && verify(audit, subject->dataset, launch) &&
           (!other || pattern->only_lends_inputs ||
            verify(audit, other->dataset, other->contender));
}

// Other values may make the reference loop for ever, which must not cost the spec's timeout.
static double reference_limit_ns(const struct dataset *tuned)
{
    const double SLOWDOWN = 20;
    const double LEAST_NS = 0.5e9;
    return tuned->reference_ns > 0 ? SLOWDOWN * tuned->reference_ns + LEAST_NS
                                   : 1e9 * tuned->workload.timeout_s;
}

bool audit_find_expected(struct audit *audit, struct audit_subject *subject, bool is_new)
{
    struct dataset *dataset = subject->dataset;
    struct reference_candidate reference = {0};
    dataset->reference_limit_ns = reference_limit_ns(audit->tuned);
    dataset->forgives_unstable = true;
    dataset->may_write_nothing = true;
    bool found = !audit->is_over && (is_new ? expected_outputs_find : expected_outputs_renew)(
                                        dataset, audit->runner, &reference, &audit->why);
    audit->run.outcome.status = reference.run.outcome.status;
    outcome_clear(&reference.run.outcome);
    if (!found && !audit->is_over && audit->why.kind != ERROR_INPUT) {
        *audit->err = audit->why;
        audit_end(audit, REPORT_FAULT);
    }
    for (size_t i = 0; found && i < dataset->workload.arg_count; i++) {
        struct dataset_arg *arg = &dataset->args[i];
        if (arg_is_output(arg->spec) &&
            (element_infos[arg->spec->type].is_real || arg->spec->member_count)) {
            tolerance_inherit(&arg->tolerance, arg->spec, &subject->tuned->args[i].tolerance);
        }
    }
    return found;
}

// 0 unless the default has passed its trial on this worker.
static double default_time_ns(const struct audit *audit)
{
    const struct digest baseline = launch_digest(&audit->order->audit.baseline);
    return digest_equal(&audit->tuned->first_launch, &baseline) ? audit->tuned->first_launch_ns : 0;
}

const struct launch *audit_standard(struct audit *audit, const struct audit_subject *subject)
{
    const struct launch *baseline = &audit->order->audit.baseline;
    if (default_time_ns(audit) > 0) {
        audit->baseline_is_sound = 1;
    }
    if (subject->baseline && audit->baseline_is_sound == 0) {
        const struct audit_subject tuned = {audit->tuned, .baseline = baseline};
        const struct error why = audit->why;
        audit->baseline_is_sound = audit_passes(audit, &tuned, baseline, NULL) ? 1 : -1;
        audit->why = why;
    }
    const struct launch *reference = &subject->dataset->workload.reference;
    return subject->baseline && audit->baseline_is_sound > 0 ? subject->baseline
           : digest_is_set(&reference->artifact)             ? reference
                                                             : NULL;
}

bool audit_prefers_default(const struct audit *audit, const struct audit_subject *subject)
{
    return subject->baseline && default_time_ns(audit) <= 2 * audit->tuned->reference_ns;
}
