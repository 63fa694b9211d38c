#include "worker/measure/evidence.h"

#include <fenv.h>

#include "base/rng.h"
#include "schema/records/elements.h"
#include "worker/measure/noise.h"

struct probe {
    struct dataset *dataset;
    const struct runner *runner;
    const struct launch *launch;
    double nudge;
    bool is_faulted;
    struct error *err;
};

// Gives the outputs, or null if the run failed.
static void **run_probe(struct probe *probe, int rounding)
{
    const struct turn_plan plan = {.kind = TURN_REFERENCE,
                                   .dataset = probe->dataset,
                                   .launch = probe->launch,
                                   .timeout_ns = probe->dataset->reference_limit_ns,
                                   .rounding = rounding};
    struct call_result run = {0};
    enum child_result result =
        probe->is_faulted ? CHILD_FAULT : runner_call(probe->runner, &plan, &run, probe->err);
    outcome_clear(&run.outcome);
    probe->is_faulted = result == CHILD_FAULT;
    return result == CHILD_RESTS ? dataset_save(probe->dataset, arg_is_output) : NULL;
}

static bool is_real_input(const struct dataset_arg *arg)
{
    return arg_is_input(arg->spec) && element_infos[arg->spec->type].is_real;
}

// Equal seeds nudge each element the same way, or with `by` negated the other.
static void **run_nudged(struct probe *probe, uint64_t seed, double by)
{
    const struct dataset *dataset = probe->dataset;
    void **originals = xcalloc(dataset->workload.arg_count, sizeof *originals);
    struct rng rng = {seed};
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *spec = dataset->args[i].spec;
        const struct buffer *input = dataset_input(&dataset->args[i]);
        originals[i] = is_real_input(&dataset->args[i]) ? xmemdup(input->data, input->size) : NULL;
        for (size_t at = 0; originals[i] && at < spec->count; at++) {
            double factor = rng_next(&rng) & 1 ? 1 + by : 1 - by;
            double value = element_load(spec->type, input->data, at) * factor;
            element_store(spec->type, input->data, at, (struct arg_value){.real = value});
        }
    }
    void **outputs = run_probe(probe, 0);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct buffer *input = dataset_input(&dataset->args[i]);
        if (originals[i]) {
            memcpy(input->data, originals[i], input->size);
        }
    }
    dataset_free_copies(dataset, originals);
    return outputs;
}

// An element's expected value, and how far it moved in a pair of runs.
struct swing {
    double expected;
    double up;
    double down;
};

static struct swing swing_at(const struct dataset_arg *arg, const void *up, const void *down,
                             size_t index)
{
    double expected = element_load(arg->spec->type, arg->expected.data, index);
    return (struct swing){expected, element_load(arg->spec->type, up, index) - expected,
                          element_load(arg->spec->type, down, index) - expected};
}

// An element is unstable if it jumps, or moves thousands of times as far as the inputs did. Where
// many reals do that, more are likely to have stayed put by chance.
static void note_unstable(struct dataset_arg *arg, const void *up, const void *down, double nudge)
{
    const double MOST_GAIN = 1000;
    const size_t MANY = 20; // One in this many.
    size_t leap_count = 0;
    const struct tolerance *tolerance = &arg->tolerance;
    bool is_real = element_infos[arg->spec->type].is_real;
    arg->unstable = arg->unstable ? arg->unstable : xcalloc(arg->spec->count, sizeof(bool));
    for (size_t i = 0; i < arg->spec->count; i++) {
        struct swing swing = swing_at(arg, up, down, i);
        double size = fabs(swing.expected);
        bool jumps =
            !(fabs(swing.up + swing.down) <= 2 * (tolerance->rtol * size + tolerance->atol));
        bool leaps = fabs(swing.up) > (is_real ? MOST_GAIN * nudge * (size + tolerance->large) : 0);
        arg->unstable[i] |= isfinite(size) && (jumps || leaps);
        leap_count += leaps;
    }
    for (size_t i = 0; is_real && leap_count * MANY > arg->spec->count && i < arg->spec->count;
         i++) {
        arg->unstable[i] = isfinite(element_load(arg->spec->type, arg->expected.data, i));
    }
}

// On an audit's inputs, all that is unstable is forgiven anyway.
static bool looks_for_noise(const struct dataset *dataset)
{
    return dataset->workload.forgives_noise && !dataset->forgives_unstable;
}

static void measure_sensitivity(struct probe *probe)
{
    struct dataset *dataset = probe->dataset;
    size_t rounds = 1;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        probe->nudge =
            fmax(probe->nudge, arg->live.size ? tolerance_nudge(arg_precision(arg->spec)) : 0);
        if (arg->tolerance.count > 0 && arg->tolerance.count < TOLERANCE_FEW_OUTPUTS) {
            rounds = TOLERANCE_FEW_OUTPUTS_ROUNDS;
        }
    }
    for (size_t round = 0; round < rounds; round++) {
        void **up = run_nudged(probe, round, probe->nudge);
        void **down = up ? run_nudged(probe, round, -probe->nudge) : NULL;
        for (size_t i = 0; down && i < dataset->workload.arg_count; i++) {
            struct dataset_arg *arg = &dataset->args[i];
            if (down[i] && looks_for_noise(dataset)) {
                noise_note(arg, up[i], down[i]);
            }
            if (down[i]) {
                tolerance_allow_nudged(&arg->tolerance, arg->spec, arg->expected.data, up[i],
                                       down[i], probe->nudge);
            }
            if (down[i] && dataset->forgives_unstable) {
                note_unstable(arg, up[i], down[i], probe->nudge);
            }
        }
        dataset_free_copies(dataset, up);
        dataset_free_copies(dataset, down);
    }
}

static void measure_rounding(struct probe *probe)
{
    struct dataset *dataset = probe->dataset;
    void **up = run_probe(probe, FE_UPWARD);
    void **down = up ? run_probe(probe, FE_DOWNWARD) : NULL;
    for (size_t i = 0; down && i < dataset->workload.arg_count; i++) {
        struct dataset_arg *arg = &dataset->args[i];
        bool is_real = down[i] && element_infos[arg->spec->type].is_real;
        if (is_real && looks_for_noise(dataset)) {
            noise_note(arg, up[i], down[i]);
        }
        if (is_real && dataset->workload.forgives_noise) {
            noise_allow_amplified(arg, up[i], down[i]);
        }
        for (size_t at = 0; is_real && at < arg->spec->count; at++) {
            struct swing swing = swing_at(arg, up[i], down[i], at);
            if (isfinite(swing.up) && isfinite(swing.down)) {
                tolerance_allow_rounding(&arg->tolerance, arg->spec, swing.expected, swing.up,
                                         swing.down);
            }
        }
    }
    dataset_free_copies(dataset, up);
    dataset_free_copies(dataset, down);
}

// False if the output is off in a way that no evidence could excuse.
static bool is_near(const struct dataset *dataset, const struct dataset_arg *arg,
                    const struct mismatch *mismatch)
{
    const struct workload_arg *spec = arg->spec;
    double got = element_load(spec->type, arg->live.data, mismatch->worst);
    double expected = element_load(spec->type, arg->expected.data, mismatch->worst);
    bool may_be_noise = dataset->workload.forgives_noise && element_infos[spec->type].is_real;
    if ((!isfinite(got - expected) && !may_be_noise) || 2 * mismatch->unwritten > mismatch->count) {
        return false;
    }
    return dataset->forgives_unstable || may_be_noise ||
           (element_infos[spec->type].is_real && (spec->rtol < 0 || spec->atol < 0) &&
            fabs(got - expected) < (fabs(expected) + arg->tolerance.large) / 2);
}

// True if some output is off, and rounding might explain all that are.
static bool may_be_rounding(const struct dataset *dataset)
{
    bool is_off = false;
    bool has_reals = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        const struct comparison comparison = dataset_comparison(arg);
        struct mismatch mismatch =
            arg_is_output(arg->spec) ? compare_output(&comparison) : (struct mismatch){0};
        if (mismatch.count > 0 && !is_near(dataset, arg, &mismatch)) {
            return false;
        }
        is_off |= mismatch.count > 0;
        has_reals |= arg->live.data && element_infos[arg->spec->type].is_real;
    }
    return is_off && has_reals;
}

// Where files give the outputs, the candidate itself shows their sensitivity, which is the
// function's and not the code's. Its rounding error would excuse any sloppiness, and a device has
// no rounding modes.
bool evidence_excuse(struct dataset *dataset, const struct runner *runner,
                     const struct launch *candidate, bool *is_excused, struct error *err)
{
    const struct workload *workload = &dataset->workload;
    bool has_reference = digest_is_set(&workload->reference.artifact);
    struct probe probe = {dataset, runner, has_reference ? &workload->reference : candidate,
                          .err = err};
    bool can_round = has_reference && workload->reference.grid_count == 0;
    enum evidence last = can_round ? EVIDENCE_ROUNDING : EVIDENCE_SENSITIVITY;
    *is_excused = false;
    while (!probe.is_faulted && dataset->evidence < last && may_be_rounding(dataset)) {
        void **outputs = dataset_save(dataset, arg_is_output);
        (dataset->evidence == EVIDENCE_OUTPUTS ? measure_sensitivity : measure_rounding)(&probe);
        dataset->evidence += !probe.is_faulted;
        dataset_restore(dataset, outputs);
        *is_excused = dataset_verify(dataset, &(struct error){0});
    }
    return !probe.is_faulted;
}
