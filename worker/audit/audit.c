#include "base/clock.h"
#include "worker/audit/state.h"
#include "worker/measure/memory.h"
#include "worker/measure/noise.h"

static bool copy_dataset(struct audit *audit, struct audit_subject *subject)
{
    double bytes = dataset_estimate_bytes(&audit->tuned->workload);
    if (bytes > memory_available()) {
        return error_failed(audit->err,
                            "the audit needs %.0f MB of memory for a copy of the args, and the "
                            "worker has %.0f MB free; free some, or tune a smaller shape",
                            bytes / 1e6, memory_available() / 1e6);
    }
    subject->dataset = dataset_copy(audit->tuned, audit->err);
    return subject->dataset != NULL;
}

static bool is_constant(const struct buffer *buffer, size_t element_size)
{
    return memcmp(buffer->data, buffer->data + element_size, buffer->size - element_size) == 0;
}

bool outputs_can_tell(const struct dataset *dataset, const struct dataset *earlier)
{
    bool can_tell = false;
    for (size_t i = 0; !can_tell && i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        const struct buffer *expected = &arg->expected;
        size_t size = element_infos[arg->spec->type].size;
        if (arg->spec->role == ARG_INOUT) {
            can_tell = memcmp(expected->data, arg->start.data, expected->size) != 0;
        } else if (arg->spec->role == ARG_OUT) {
            can_tell =
                !is_constant(expected, size) ||
                (earlier && memcmp(expected->data, earlier->args[i].expected.data, size) != 0);
        } else {
            can_tell = arg->spec->left_to_check;
        }
    }
    return can_tell;
}

// A constant is a fair answer to inputs that never change, or where the spec expects it.
static bool needs_telling_inputs(const struct dataset *dataset)
{
    bool has_random = false;
    bool has_out = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (digest_is_set(&arg->spec->expected.file) || arg->spec->left_to_check) {
            return false;
        }
        has_random |= arg->is_random;
        has_out |= arg->spec->role == ARG_OUT;
    }
    return has_random || !has_out;
}

static void refuse_idle_check(struct audit *audit, const struct audit_subject *tuned)
{
    if (!audit->is_over && !audit->can_fail && needs_telling_inputs(audit->tuned) &&
        !(tuned->baseline && launch_equal(tuned->baseline, tuned->contender))) {
        error_set(audit->err, ERROR_INPUT,
                  "on all inputs that were tried, the right outputs are unchanged or one constant, "
                  "so a candidate that skips work would pass. Give the inputs a \"range\", "
                  "\"fill\", \"file\" or \"setup\" on which the kernel has work to do or, if the "
                  "constant is meant, give it as the output's \"expected_fill\"");
        audit_end(audit, REPORT_BAD_WORKLOAD);
    }
}

static void state_noise(struct audit *audit)
{
    for (size_t i = 0; i < audit->tuned->workload.arg_count; i++) {
        const struct dataset_arg *arg = &audit->tuned->args[i];
        if (audit->tuned->workload.forgives_noise && noise_count(arg) > 0) {
            audit_assume(audit,
                         "part of '%s' is not verified, since on these inputs the default's own "
                         "values there are rounding noise",
                         arg->spec->name);
        }
    }
}

static void run_checks(struct audit *audit)
{
    const struct launch *baseline = &audit->order->audit.baseline;
    const struct audit_subject tuned = {audit->tuned, &audit->order->launches[0],
                                        digest_is_set(&baseline->artifact) ? baseline : NULL,
                                        audit->tuned};
    const struct workload *workload = &audit->tuned->workload;
    audit->report->audit.is_own_reference = workload->reference_is_candidate &&
                                            launch_equal(&workload->reference, tuned.contender) &&
                                            !launch_equal(baseline, tuned.contender);
    audit_time_check(audit, &tuned);
    audit_test_check(audit, &tuned);
    struct audit_subject copy = tuned;
    if (!copy_dataset(audit, &copy)) {
        audit_end(audit, REPORT_FAULT);
        return;
    }
    audit_placements(audit, &copy);
    audit->deadline_ns = clock_now_ns() + (uint64_t)(audit->order->audit.budget_ms * 1e6);
    audit_values(audit, &copy, &tuned);
    audit_drop(&copy);
    audit_sizes(audit, &tuned);
    state_noise(audit);
    refuse_idle_check(audit, &tuned);
    audit_refuse_idle_check(audit);
}

enum report_kind audit_run(const struct order *order, const struct runner *runner,
                           struct dataset *tuned, struct report *report, struct error *err)
{
    size_t count = tuned->workload.arg_count;
    unsigned waived = tuned->workload.one_caller ? AUDIT_THREADS : 0;
    struct audit audit = {
        .order = order,
        .runner = runner,
        .tuned = tuned,
        .checks = backend_named(tuned->workload.backend)->audit_checks & ~waived,
        .alignments = xcalloc(count, sizeof *audit.alignments),
        .can_fail = outputs_can_tell(tuned, NULL),
        .report = report,
        .err = err,
    };
    uint64_t start_ns = clock_now_ns();
    report->kind = REPORT_MEASURED;
    run_checks(&audit);
    report->outcomes[0].wall_ms += (double)(clock_now_ns() - start_ns) / 1e6;
    if (audit.assumptions.count > 0) {
        report->audit.assumptions = strings_join(&audit.assumptions, "\n");
    }
    strings_clear(&audit.assumptions);
    outcome_clear(&audit.run.outcome);
    free(audit.alignments);
    return report->kind;
}
