// Calls the contender on other values: of wide magnitudes, of one sign, and with a lone outlier.
//
// Each round changes all random inputs at once. Where the default does not survive that, as when
// a product overflows, each is changed by itself.
#include <math.h>

#include "schema/records/elements.h"
#include "worker/audit/round.h"
#include "worker/audit/state.h"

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

struct value_sweep {
    struct audit *audit;
    struct audit_subject *subject;
    const struct audit_subject *tuned; // Null on another size.
    uint64_t seed;
    bool can_fail;         // As the audit's, on this size and on random inputs.
    bool has_passed;       // Some round has.
    bool has_failed;       // The default has, on a round that changed all args.
    struct reach *reaches; // For each arg.
};

// The first inputs that are right and not the tuned ones serve the ways that need two sets.
static void note_pass(struct value_sweep *sweep, const struct round *round, size_t chosen)
{
    struct audit *audit = sweep->audit;
    const struct dataset *dataset = sweep->subject->dataset;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        struct span span =
            round_changes(dataset, i, chosen) ? round_span(round, arg) : (struct span){0};
        reach_note(&sweep->reaches[i], arg, span, true);
    }
    bool can_tell = outputs_can_tell(dataset, audit->tuned);
    sweep->can_fail |= can_tell && round->background == BACKGROUND_SPAN && !round->key;
    audit->can_fail |= can_tell || sweep->can_fail;
    if (!sweep->has_passed && sweep->tuned) {
        audit_state(audit, sweep->subject, sweep->tuned);
        audit_threads(audit, sweep->subject, sweep->tuned);
    }
    sweep->has_passed = true;
}

// False if the default does not survive it.
static bool try_args(struct value_sweep *sweep, const struct round *round, size_t chosen)
{
    if (sweep->audit->is_over) {
        return true;
    }
    round_draw(round, sweep->subject->dataset, chosen, ++sweep->seed);
    enum judgement judgement = audit_judge(sweep->audit, sweep->subject, false);
    if (judgement == JUDGED_RIGHT) {
        note_pass(sweep, round, chosen);
    } else if (judgement == JUDGED_WRONG) {
        char *way = round_way(round, sweep->subject->dataset, chosen);
        char *remedy = round_remedy(sweep->subject->dataset, chosen);
        audit_reject(sweep->audit, way, remedy, &sweep->audit->why);
        free(remedy);
        free(way);
    }
    return judgement == JUDGED_RIGHT || judgement == JUDGED_WRONG;
}

static size_t count_random(const struct dataset *dataset)
{
    size_t count = 0;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        count += dataset->args[i].is_random;
    }
    return count;
}

static void try_each_arg(struct value_sweep *sweep, const struct round *round, bool has_failed)
{
    const struct dataset *dataset = sweep->subject->dataset;
    bool is_alone = count_random(dataset) == 1;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->is_random && (round->outlier || !arg->spec->has_range) &&
            (is_alone ? has_failed : !try_args(sweep, round, i))) {
            reach_note(&sweep->reaches[i], arg->spec, round_span(round, arg->spec), false);
        }
    }
}

static void try_round(struct value_sweep *sweep, const struct round *round)
{
    if (!try_args(sweep, round, ALL_ARGS)) {
        sweep->has_failed = true;
        try_each_arg(sweep, round, true);
    }
}

// With no reference run: true unless it crashes, overflows or gives an output that is not finite.
static bool looks_sound(const struct value_sweep *sweep, const struct launch *launch)
{
    const struct audit_subject *subject = sweep->subject;
    struct audit *audit = sweep->audit;
    bool is_sound = audit_call(audit, subject, launch, NULL);
    for (size_t i = 0; is_sound && i < subject->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &subject->dataset->args[i];
        bool is_checked = arg_is_output(arg->spec) && element_infos[arg->spec->type].is_real &&
                          !arg->spec->partial && !audit->tuned->has_infinities;
        for (size_t at = 0; is_checked && is_sound && at < arg->spec->count; at++) {
            is_sound = isfinite(element_load(arg->spec->type, arg->live.data, at));
        }
    }
    return is_sound && !(audit->run.float_flags & ~audit->tuned->float_flags);
}

// The round before the screened one has milder reals, but wider integers.
static bool default_failed_on_milder(const struct value_sweep *sweep)
{
    const struct dataset *dataset = sweep->subject->dataset;
    bool failed = sweep->has_failed;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        failed &= !arg->is_random || arg->spec->has_range || element_infos[arg->spec->type].is_real;
    }
    return failed;
}

// The default or the reference, whichever is quicker. Null if there is no default.
static const struct launch *quickest_standard(const struct value_sweep *sweep)
{
    const struct audit_subject *subject = sweep->subject;
    const struct launch *reference = &subject->dataset->workload.reference;
    bool is_quicker = subject->baseline && digest_is_set(&reference->artifact) &&
                      !audit_default_is_quicker(sweep->audit, subject);
    return is_quicker ? reference : subject->baseline;
}

// For a reference that is too slow to run without a reason.
static void screen_round(struct value_sweep *sweep, const struct round *round)
{
    const struct launch *standard = quickest_standard(sweep);
    bool can_tell = !default_failed_on_milder(sweep);
    if (can_tell) {
        round_draw(round, sweep->subject->dataset, ALL_ARGS, ++sweep->seed);
        if (looks_sound(sweep, sweep->subject->contender)) {
            return;
        }
    }
    if (can_tell && (!standard || looks_sound(sweep, standard))) {
        try_round(sweep, round);
    } else if (sweep->tuned) {
        audit_assume(sweep->audit, "its inputs must not all be very large, since the default "
                                   "then fails or overflows");
    }
}

static bool has_essentials(const struct value_sweep *sweep)
{
    const struct dataset *dataset = sweep->subject->dataset;
    bool has_all = sweep->can_fail && sweep->has_passed;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        has_all &= !arg->is_random || arg->spec->has_range || sweep->reaches[i].passed[0];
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
        bool is_essential =
            !has_essentials(sweep) || (i == TAIL_ROUND && has_few_outputs(sweep->subject->dataset));
        if (is_essential || (i < CORE_ROUNDS && cost_ns < SLOW_NS) ||
            (sweep->tuned && (cost_ns < QUICK_NS || audit_has_time(sweep->audit, cost_ns)))) {
            try_round(sweep, &rounds[i]);
        } else if (i == SCREENED_ROUND) {
            screen_round(sweep, &rounds[i]);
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
        try_round(sweep, &round);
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
        try_round(sweep, &(struct round){.background = kind});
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
        try_round(sweep, &(struct round){0});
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
    double cost_ns = (double)count_random(dataset) * round_ns(sweep);
    for (size_t i = 0; sweep->tuned && i < COUNT_OF(rounds) && audit_has_time(audit, cost_ns);
         i++) {
        if (round_suits(&rounds[i], dataset)) {
            try_each_arg(sweep, &rounds[i], false);
        }
    }
}

void audit_values(struct audit *audit, struct audit_subject *subject,
                  const struct audit_subject *tuned)
{
    size_t count = subject->dataset->workload.arg_count;
    if (count_random(subject->dataset) == 0) {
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
