// Chooses the other values on which the contender is called, within the audit's budget: of wide
// magnitudes, of one sign, and with a lone outlier.
#include <math.h>

#include "worker/audit/sweep.h"

static const struct arg_value zero = {0};

// The most telling come first, since a slow kernel has time for few.
static const struct round rounds[] = {
    {.reals = {4, SIGNS_BOTH}, .integers = {64, SIGNS_BOTH}},
    {.reals = {20, SIGNS_BOTH}, .integers = {12, SIGNS_POSITIVE}},
    {.outlier = OUTLIER_LAST},
    {.reals = {10, SIGNS_BOTH}, .integers = {18, SIGNS_BOTH}},
    {.reals = {2, SIGNS_NEGATIVE}, .integers = {6, SIGNS_NEGATIVE}},
    {.reals = {4, SIGNS_POSITIVE}, .integers = {64, SIGNS_POSITIVE}},
    {.outlier = OUTLIER_LAST, .is_negative = true},
    {.background = BACKGROUND_ZEROS},
    {.background = BACKGROUND_END},
    {.background = BACKGROUND_END, .is_negative = true},
    {.outlier = OUTLIER_ANYWHERE, .key = &zero, .key_type = ELEMENT_FLOAT},
    {.reals = {36, SIGNS_BOTH}, .integers = {8, SIGNS_POSITIVE}},
    {.reals = {10, SIGNS_POSITIVE}, .integers = {24, SIGNS_POSITIVE}},
    {.reals = {7, SIGNS_BOTH}, .integers = {40, SIGNS_BOTH}},
    {.reals = {10, SIGNS_NEGATIVE}, .integers = {6, SIGNS_BOTH}},
    {.outlier = OUTLIER_FIRST},
    {.background = BACKGROUND_ASCENDING},
};

enum {
    SCREENED_ROUND = 1, // A slow kernel runs this one without a reference, and must stay finite.
    TAIL_ROUND = 2,     // Even a slow kernel gets this one, if it has few outputs.
    CORE_ROUNDS = 12,   // Any but a slow kernel gets these, whatever the budget.
    OUTLIER_PLACES = 6,
};

// A real that the default fails on has had the mildest round already, so none is left for it.
static bool has_essentials(const struct value_sweep *sweep)
{
    const struct dataset *dataset = sweep->subject->dataset;
    bool has_all = sweep->can_fail;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        has_all &= !arg->is_random || arg->spec->has_range || sweep->reaches[i].passed[0] ||
                   (element_infos[arg->spec->type].is_real && sweep->reaches[i].is_limited);
    }
    return has_all;
}

// About what a round takes: the reference's run, and going through the buffers.
static double round_ns(const struct value_sweep *sweep)
{
    const struct dataset *dataset = sweep->subject->dataset;
    return dataset->reference_ns + dataset_estimate_bytes(&dataset->workload) / 2;
}

// A few outputs say little about each input, unless that one stands out.
static bool has_few_outputs(const struct dataset *dataset)
{
    uint64_t count = 0;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        count += arg_is_output(dataset->args[i].spec) ? dataset->args[i].spec->count : 0;
    }
    return count < TOLERANCE_FEW_OUTPUTS;
}

// False if it had no time for some of the core rounds.
static bool try_spans(struct value_sweep *sweep)
{
    const double SLOW_NS = 40e6;
    const double QUICK_NS = 2e6;
    bool has_core = true;
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        double cost_ns = round_ns(sweep);
        if (!round_suits(&rounds[i], sweep->subject->dataset)) {
            continue;
        }
        bool is_essential = i == 0 || !has_essentials(sweep) ||
                            (i == TAIL_ROUND && has_few_outputs(sweep->subject->dataset));
        if (is_essential || (i < CORE_ROUNDS && cost_ns < SLOW_NS) ||
            (sweep->tuned && (cost_ns < QUICK_NS || audit_has_time(sweep->audit, cost_ns)))) {
            sweep_round(sweep, &rounds[i]);
        } else if (i == SCREENED_ROUND) {
            sweep_screen(sweep, &rounds[i]);
        } else {
            has_core &= i >= CORE_ROUNDS;
        }
    }
    return has_core;
}

static void try_outliers(struct value_sweep *sweep, struct round round)
{
    for (size_t i = 0; i < OUTLIER_PLACES; i++) {
        round.outlier = i == 0 ? OUTLIER_LAST : OUTLIER_ANYWHERE;
        round.is_negative = i % 3 == 2 || round.background == BACKGROUND_ASCENDING;
        sweep_round(sweep, &round);
    }
}

// For a kernel whose answer to random inputs is always the same: one that looks for a key, or asks
// whether buffers are equal, sorted, zero or finite.
static void try_special_inputs(struct value_sweep *sweep)
{
    const struct audit_subject *subject = sweep->subject;
    for (size_t i = 0; i < subject->dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = subject->dataset->args[i].spec;
        if (arg->role == ARG_SCALAR) {
            try_outliers(sweep, (struct round){.key = &subject->contender->values[i],
                                               .key_type = arg->type});
        }
    }
    for (enum background kind = BACKGROUND_ZEROS; kind < BACKGROUND_COUNT; kind++) {
        sweep_round(sweep, &(struct round){.background = kind});
        try_outliers(sweep, (struct round){.background = kind});
    }
    const struct arg_value not_finite[] = {{.real = NAN}, {.real = INFINITY}};
    for (size_t i = 0; !sweep->audit->can_fail && i < COUNT_OF(not_finite); i++) {
        try_outliers(sweep, (struct round){.key = &not_finite[i], .key_type = ELEMENT_FLOAT});
    }
}

static void try_all(struct value_sweep *sweep)
{
    struct audit *audit = sweep->audit;
    const struct dataset *dataset = sweep->subject->dataset;
    bool has_core = try_spans(sweep);
    if (!sweep->has_passed) {
        sweep_round(sweep, &(struct round){0});
    }
    if (has_few_outputs(dataset) && has_core) {
        // A maximum of random bytes is the highest byte already, whatever one element is.
        const struct round among_ends = {.background = BACKGROUND_END};
        try_outliers(sweep, (struct round){0});
        if (round_suits(&among_ends, dataset)) {
            try_outliers(sweep, among_ends);
        }
    }
    if (!sweep->can_fail) {
        try_special_inputs(sweep);
    }
    double cost_ns = (double)count_random_inputs(dataset) * round_ns(sweep);
    for (size_t i = 0; sweep->tuned && i < COUNT_OF(rounds) && audit_has_time(audit, cost_ns);
         i++) {
        if (round_suits(&rounds[i], dataset)) {
            sweep_each_arg(sweep, &rounds[i], false);
        }
    }
}

void audit_values(struct audit *audit, struct audit_subject *subject,
                  const struct audit_subject *tuned)
{
    size_t count = subject->dataset->workload.arg_count;
    if (count_random_inputs(subject->dataset) == 0) {
        if (tuned) {
            audit_threads(audit, subject, tuned);
        }
        return;
    }
    struct value_sweep sweep = {audit, subject, tuned,
                                .can_fail = outputs_can_tell(subject->dataset, NULL),
                                .reaches = xcalloc(count, sizeof(struct reach))};
    try_all(&sweep);
    for (size_t i = 0; tuned && i < count; i++) {
        const struct workload_arg *arg = subject->dataset->args[i].spec;
        if (sweep.reaches[i].is_limited) {
            audit_assume(
                audit,
                "'%s' is verified only %s, since the default fails or overflows on wider values",
                arg->name, reach_text(&sweep.reaches[i], arg).text);
        }
    }
    free(sweep.reaches);
}
