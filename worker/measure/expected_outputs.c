#include "worker/measure/expected_outputs.h"

#include <fenv.h>
#include <math.h>

#include "schema/records/elements.h"
#include "schema/records/members.h"
#include "worker/measure/compare_members.h"
#include "worker/measure/setup.h"

// Any bits are a valid integer, so one poison cannot tell a missing write from an unlucky result.
// The reference runs over the first, and over the second too if any element came out like the
// first. Candidates then start from a poison that differs from the expected value in every element.
enum {
    SECOND_POISON = 0x5a,
};

struct reference_run {
    struct dataset *dataset;
    const struct runner *runner;
    struct reference_candidate *candidate;
};

static const char *reference_name(const struct workload *workload)
{
    return workload->reference_is_candidate ? "the configuration that serves as the reference"
                                            : "the reference";
}

static bool run_once(const struct reference_run *context, struct error *err)
{
    struct dataset *dataset = context->dataset;
    const struct workload *workload = &dataset->workload;
    struct reference_candidate unasked = {0};
    struct reference_candidate *reference = context->candidate ? context->candidate : &unasked;
    const struct turn_plan plan = {
        .kind = TURN_REFERENCE,
        .dataset = dataset,
        .launch = &workload->reference,
        .timeout_ns = reference->is_trial ? 1e9 * workload->timeout_s : dataset->reference_limit_ns,
    };
    struct call_result *run = &reference->run;
    enum child_result result = runner_call(context->runner, &plan, run, err);
    reference->failed = result == CHILD_FAILED;
    if (reference->failed) {
        error_set(err, ERROR_INPUT, "%s failed: %s", reference_name(workload),
                  run->outcome.message);
    }
    dataset->reference_ns =
        result == CHILD_RESTS ? run->lap.call_ns + run->check_ns : dataset->reference_ns;
    dataset->float_flags = run->float_flags;
    outcome_clear(&unasked.run.outcome);
    return result == CHILD_RESTS;
}

static bool needs_reference(const struct dataset_arg *arg)
{
    return arg_is_output(arg->spec) && !digest_is_set(&arg->spec->expected.file);
}

static bool is_integer_output(const struct dataset_arg *arg)
{
    return arg->spec->role == ARG_OUT && arg->start.data;
}

static bool run_reference(const struct reference_run *context, int poison, struct error *err)
{
    const struct dataset *dataset = context->dataset;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        if (is_integer_output(&dataset->args[i])) {
            memset(dataset->args[i].start.data, poison, dataset->args[i].start.size);
        }
    }
    bool ok = run_once(context, err);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        if (is_integer_output(&dataset->args[i])) {
            members_clear_padding(dataset->args[i].spec, dataset->args[i].live.data);
        }
    }
    return ok;
}

// True if an element may be the poison: untouched, or if it is wide, with something added to it.
static bool resembles_poison(const struct dataset_arg *arg)
{
    size_t size = element_infos[arg->spec->type].size;
    size_t high_half = size > 2 ? size / 2 : 0;
    for (size_t at = high_half; at < arg->live.size; at += size) {
        if (arg->live.data[at] == INTEGER_POISON &&
            memcmp(arg->live.data + at, arg->start.data + at, size - high_half) == 0) {
            return true;
        }
    }
    return false;
}

// Keeps the reference's outputs. True if some integer among them may be unwritten.
static bool keep_outputs(const struct dataset *dataset)
{
    bool may_be_unwritten = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (needs_reference(arg)) {
            memcpy(arg->expected.data, arg->live.data, arg->live.size);
            may_be_unwritten =
                may_be_unwritten || (is_integer_output(arg) && resembles_poison(arg));
        }
    }
    return may_be_unwritten;
}

// `live` holds the reference's last outputs, and `start` the poison that they were written over.
static bool choose_integer_poison(const struct dataset_arg *arg, const char *who, struct error *err)
{
    size_t size = element_infos[arg->spec->type].size;
    bool repeats =
        !needs_reference(arg) || memcmp(arg->live.data, arg->expected.data, arg->live.size) == 0;
    for (size_t at = 0; at < arg->live.size; at += size) {
        const unsigned char *expected = arg->expected.data + at;
        bool is_written = repeats || memcmp(arg->live.data + at, expected, size) == 0;
        if (!is_written && memcmp(arg->live.data + at, arg->start.data + at, size) != 0) {
            return error_input(err,
                               "%s gives '%s' another value on each run, at index %zu; if it adds "
                               "to that arg, give it \"role\": \"inout\"",
                               who, arg->spec->name, at / size);
        }
        for (size_t byte = 0; byte < size; byte++) {
            arg->start.data[at + byte] = expected[byte] ^ (is_written ? INTEGER_POISON : 0);
        }
    }
    return true;
}

// A NaN is meant if the reference merely stores one, or if the spec chose the inputs. It is not if
// an invalid operation made it of our own, or if nothing else is left to compare.
static bool means_nan(const struct dataset *dataset, bool is_everywhere)
{
    bool has_file = false;
    bool has_own_inputs = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        has_file |= digest_is_set(&arg->spec->input.file);
        has_own_inputs |= arg->is_random && !arg->spec->has_range;
    }
    return has_file || !(is_everywhere || (has_own_inputs && dataset->float_flags & FE_INVALID));
}

// Fails if the reference left a gap that the spec does not own to, or made NaN of our inputs.
static bool check_expected(struct dataset *dataset, const struct dataset_arg *arg,
                           struct error *err)
{
    const struct workload_arg *spec = arg->spec;
    const char *who = reference_name(&dataset->workload);
    const struct comparison comparison = dataset_comparison(arg);
    size_t nans = 0;
    size_t first_nan = 0;
    size_t gaps = 0;
    size_t first_gap = 0;
    for (size_t i = 0; i < spec->count; i++) {
        double value = element_load(spec->type, comparison.expected, i);
        bool is_nan = isnan(value);
        bool is_gap = (is_nan || comparison.start) &&
                      comparison_is_poison(&comparison, comparison.expected, i);
        dataset->has_infinities |= !is_gap && !isfinite(value);
        if (is_gap) {
            first_gap = gaps++ ? first_gap : i;
        } else if (is_nan) {
            first_nan = nans++ ? first_nan : i;
        }
    }
    if (spec->left_to_check) {
        return true;
    }
    if (nans > 0 && !means_nan(dataset, nans + gaps == spec->count)) {
        return error_input(err,
                           "%s gives NaN in '%s', at index %zu; give the inputs a \"range\", "
                           "a \"file\" or a \"setup\" that suits it",
                           who, spec->name, first_nan);
    }
    if (gaps == 0 || (spec->partial && (gaps < spec->count || dataset->may_write_nothing))) {
        return true;
    }
    return error_input(err,
                       "%s leaves %zu of the %zu elements of '%s' unwritten, or reads them first, "
                       "from index %zu; %sif it adds to that arg, give it \"role\": \"inout\"",
                       who, gaps, (size_t)spec->count, spec->name, first_gap,
                       spec->partial ? "" : "if that is meant, set \"partial\": true on it, and ");
}

static bool find_expected(const struct reference_run *context, struct error *err)
{
    const struct dataset *dataset = context->dataset;
    bool has_reference = digest_is_set(&dataset->workload.reference.artifact);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->spec->left_to_check ? !has_reference : !needs_reference(arg)) {
            continue;
        }
        if (!has_reference) {
            return error_input(err, "'%s' needs a \"reference\", or \"expected\" values",
                               arg->spec->name);
        }
        return run_reference(context, INTEGER_POISON, err) &&
               (!keep_outputs(dataset) || run_reference(context, SECOND_POISON, err));
    }
    return true;
}

static bool settle_output(struct dataset *dataset, struct dataset_arg *arg, struct error *err)
{
    const char *who = reference_name(&dataset->workload);
    if ((is_integer_output(arg) && !choose_integer_poison(arg, who, err)) ||
        (needs_reference(arg) && !check_expected(dataset, arg, err))) {
        return false;
    }
    if (is_integer_output(arg)) {
        compare_members_poison(arg->spec, arg->expected.data, arg->start.data);
    }
    arg->tolerance = tolerance_choose(arg->spec, arg->expected.data, &dataset->inputs);
    free(arg->unstable);
    arg->unstable = NULL;
    return true;
}

bool expected_outputs_renew(struct dataset *dataset, const struct runner *runner,
                            struct reference_candidate *reference, struct error *err)
{
    const struct workload *workload = &dataset->workload;
    dataset->inputs = (struct input_survey){0};
    dataset->evidence = EVIDENCE_OUTPUTS;
    dataset->has_infinities = false;
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg_is_input(arg->spec)) {
            input_survey_add(&dataset->inputs, arg->spec, dataset_input(arg)->data);
        }
    }
    bool ok = find_expected(&(struct reference_run){dataset, runner, reference}, err);
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        ok = !arg_is_output(&workload->args[i]) || settle_output(dataset, &dataset->args[i], err);
    }
    return ok;
}

bool expected_outputs_find(struct dataset *dataset, const struct runner *runner,
                           struct reference_candidate *reference, struct error *err)
{
    if (!setup_run(dataset, runner, err)) {
        return false;
    }
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->spec->role == ARG_INOUT) {
            memcpy(arg->start.data, arg->live.data, arg->live.size);
        }
    }
    return expected_outputs_renew(dataset, runner, reference, err);
}
