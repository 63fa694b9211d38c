// Calls the contender on other values: of wide magnitudes, of one sign, and with a lone outlier.
//
// Each round changes all random inputs at once. Where the default does not survive that, as when
// a product overflows, each is changed by itself.
#include "base/elements.h"
#include "base/rng.h"
#include "worker/audit/draws.h"
#include "worker/audit/state.h"

static const size_t ALL_ARGS = SIZE_MAX;

// What lies around an outlier.
enum background {
    BACKGROUND_SPAN,
    BACKGROUND_ZEROS,
    BACKGROUND_ASCENDING,
    BACKGROUND_EQUAL, // The same in all args.
    BACKGROUND_COUNT,
};

enum outlier {
    OUTLIER_NONE,
    OUTLIER_LAST, // Where a missing tail shows, however long a sum is.
    OUTLIER_FIRST,
    OUTLIER_ANYWHERE,
};

struct round {
    struct span reals;
    struct span integers;
    enum outlier outlier;
    bool is_negative;
    enum background background;
    const struct arg_value *key; // What the outlier is, if not just large.
    enum element_type key_type;
};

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
    {.reals = {36, SIGNS_BOTH}, .integers = {8, SIGNS_POSITIVE}},
    {.reals = {10, SIGNS_POSITIVE}, .integers = {24, SIGNS_POSITIVE}},
    {.reals = {7, SIGNS_BOTH}, .integers = {40, SIGNS_BOTH}},
    {.reals = {10, SIGNS_NEGATIVE}, .integers = {6, SIGNS_BOTH}},
    {.outlier = OUTLIER_FIRST},
};

enum {
    SCREENED_ROUND = 1, // A slow kernel runs this one without a reference, and must stay finite.
    CORE_ROUNDS = 8,    // Any but a slow kernel gets these, whatever the budget.
    OUTLIER_PLACES = 6,
};

struct widening {
    struct audit *audit;
    struct subject *subject;
    const struct subject *tuned; // Null on another size.
    uint64_t seed;
    bool can_fail;      // As the audit's, on this size.
    bool has_passed;    // Some round has.
    bool *is_widened;   // For each arg: a round that widened it has passed.
    struct span *unfit; // For each arg: the least span that the default did not survive.
};

static struct span span_for(const struct round *round, const struct workload_arg *arg)
{
    struct span span = element_infos[arg->type].is_real ? round->reals : round->integers;
    return arg->has_range ? (struct span){0} : span;
}

static bool is_chosen(const struct dataset *dataset, size_t index, size_t chosen)
{
    return dataset->args[index].is_random && (chosen == ALL_ARGS || chosen == index);
}

static void draw_background(const struct widening *widening, const struct round *round,
                            size_t index, bool is_changed)
{
    const struct dataset_arg *arg = &widening->subject->dataset->args[index];
    void *data = dataset_input(arg)->data;
    if (round->background == BACKGROUND_ZEROS) {
        draw_zeros(arg->spec, data);
    } else if (round->background == BACKGROUND_ASCENDING) {
        draw_ascending(arg->spec, data);
    } else {
        uint64_t seed = widening->seed << 16 | (round->background == BACKGROUND_EQUAL ? 0 : index);
        draw_span(arg->spec, is_changed ? span_for(round, arg->spec) : (struct span){0}, seed,
                  data);
    }
}

static void draw_round(struct widening *widening, const struct round *round, size_t chosen)
{
    const struct dataset *dataset = widening->subject->dataset;
    struct rng rng = {++widening->seed};
    double place = round->outlier == OUTLIER_ANYWHERE ? rng_unit(&rng) : 0;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        if (dataset->args[i].is_random) {
            draw_background(widening, round, i, is_chosen(dataset, i, chosen));
        }
        if (round->outlier != OUTLIER_NONE && is_chosen(dataset, i, chosen)) {
            bool is_key = round->key && round->key_type == arg->type && !arg->has_range;
            element_store(arg->type, dataset_input(&dataset->args[i])->data,
                          round->outlier == OUTLIER_LAST ? arg->count - 1
                                                         : (size_t)(place * (double)arg->count),
                          is_key ? *round->key : draw_outlier(arg, round->is_negative, i));
        }
    }
}

static void reject(const struct widening *widening, const struct round *round, size_t chosen)
{
    const struct dataset *dataset = widening->subject->dataset;
    struct strings ways = {0};
    struct strings names = {0};
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        struct span span = span_for(round, arg);
        if (is_chosen(dataset, i, chosen)) {
            strings_add_owned(&names, xformat("'%s'", arg->name));
            strings_add_owned(&ways, xformat("'%s' has %s", arg->name,
                                             span.bits        ? span_text(arg, span).text
                                             : round->outlier ? "one element that stands out"
                                                              : "other values"));
        }
    }
    char *all_ways = strings_join(&ways, " and ");
    char *all_names = strings_join(&names, " and ");
    char *way = xformat("when %s", all_ways);
    char *remedy =
        xformat("if programs pass no such values, give %s a \"range\" without them", all_names);
    audit_reject(widening->audit, way, remedy, &widening->audit->why);
    free(remedy);
    free(way);
    free(all_names);
    free(all_ways);
    strings_clear(&names);
    strings_clear(&ways);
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
        }
    }
    return can_tell;
}

// The first inputs that are right and not the tuned ones serve the ways that need two sets.
static void note_pass(struct widening *widening, const struct round *round, size_t chosen)
{
    struct audit *audit = widening->audit;
    const struct dataset *dataset = widening->subject->dataset;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        widening->is_widened[i] |= is_chosen(dataset, i, chosen) && !round->outlier &&
                                   round->background == BACKGROUND_SPAN;
    }
    widening->can_fail |= outputs_can_tell(dataset, audit->tuned);
    audit->can_fail |= widening->can_fail;
    if (!widening->has_passed && widening->tuned) {
        audit_state(audit, widening->subject, widening->tuned);
        audit_threads(audit, widening->subject, widening->tuned);
    }
    widening->has_passed = true;
}

static void note_unfit(struct widening *widening, const struct round *round, size_t index)
{
    struct span span = span_for(round, widening->subject->dataset->args[index].spec);
    struct span *least = &widening->unfit[index];
    *least = span.bits && (!least->bits || span.bits < least->bits) ? span : *least;
}

// False if the default does not survive it.
static bool try_args(struct widening *widening, const struct round *round, size_t chosen)
{
    if (widening->audit->is_over) {
        return true;
    }
    draw_round(widening, round, chosen);
    enum judgement judgement = audit_judge(widening->audit, widening->subject, false);
    if (judgement == JUDGED_RIGHT) {
        note_pass(widening, round, chosen);
    } else if (judgement == JUDGED_WRONG) {
        reject(widening, round, chosen);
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

static void try_each_arg(struct widening *widening, const struct round *round, bool has_failed)
{
    const struct dataset *dataset = widening->subject->dataset;
    bool is_alone = count_random(dataset) == 1;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->is_random && (round->outlier || !arg->spec->has_range) &&
            (is_alone ? has_failed : !try_args(widening, round, i))) {
            note_unfit(widening, round, i);
        }
    }
}

static void try_round(struct widening *widening, const struct round *round)
{
    if (!try_args(widening, round, ALL_ARGS)) {
        try_each_arg(widening, round, true);
    }
}

// With no reference run: true unless it crashes, overflows or gives an output that is not finite.
static bool looks_sound(const struct widening *widening, const struct launch *launch)
{
    const struct subject *subject = widening->subject;
    struct audit *audit = widening->audit;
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

// For a reference that is too slow to run without a reason.
static void screen_round(struct widening *widening, const struct round *round)
{
    const struct subject *subject = widening->subject;
    draw_round(widening, round, ALL_ARGS);
    if (looks_sound(widening, subject->contender)) {
        return;
    }
    if (!subject->baseline || looks_sound(widening, subject->baseline)) {
        try_round(widening, round);
    } else if (widening->tuned) {
        audit_assume(widening->audit, "its inputs must not all be very large, since the default "
                                      "then fails or overflows");
    }
}

static bool has_essentials(const struct widening *widening)
{
    const struct dataset *dataset = widening->subject->dataset;
    bool has_all = widening->can_fail && widening->has_passed;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        has_all &= !arg->is_random || arg->spec->has_range || widening->is_widened[i];
    }
    return has_all;
}

// About what a round takes: the reference's run, and going through the buffers.
static double round_ns(const struct widening *widening)
{
    const struct dataset *dataset = widening->subject->dataset;
    return dataset->reference_ns + dataset_estimate_bytes(&dataset->workload) / 2;
}

static bool has_integer_output(const struct dataset *dataset)
{
    bool found = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        found |= arg_is_output(arg) && !element_infos[arg->type].is_real;
    }
    return found;
}

// False if it had no time for some of the core rounds.
static bool try_spans(struct widening *widening)
{
    const double SLOW_NS = 40e6;
    bool has_core = true;
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        double cost_ns = round_ns(widening);
        if (rounds[i].background == BACKGROUND_ZEROS &&
            has_integer_output(widening->subject->dataset)) {
            continue; // Among equal inputs, any index is as right as another.
        }
        if (!has_essentials(widening) || (i < CORE_ROUNDS && cost_ns < SLOW_NS) ||
            (widening->tuned && audit_has_time(widening->audit, cost_ns))) {
            try_round(widening, &rounds[i]);
        } else if (i == SCREENED_ROUND) {
            screen_round(widening, &rounds[i]);
        } else {
            has_core &= i >= CORE_ROUNDS;
        }
    }
    return has_core;
}

static void try_outliers(struct widening *widening, struct round round)
{
    for (size_t i = 0; i < OUTLIER_PLACES; i++) {
        round.outlier = i == 0 ? OUTLIER_LAST : OUTLIER_ANYWHERE;
        round.is_negative = i % 3 == 2 || round.background == BACKGROUND_ASCENDING;
        try_round(widening, &round);
    }
}

// For a kernel whose answer to random inputs is always the same: one that looks for a key, or asks
// whether buffers are equal, sorted or zero.
static void try_special_inputs(struct widening *widening)
{
    const struct subject *subject = widening->subject;
    for (size_t i = 0; i < subject->dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = subject->dataset->args[i].spec;
        if (arg->role == ARG_SCALAR) {
            try_outliers(widening, (struct round){.key = &subject->contender->values[i],
                                                  .key_type = arg->type});
        }
    }
    for (enum background kind = BACKGROUND_ZEROS; kind < BACKGROUND_COUNT; kind++) {
        try_round(widening, &(struct round){.background = kind});
        try_outliers(widening, (struct round){.background = kind});
    }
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

static void state_limits(const struct widening *widening)
{
    const struct dataset *dataset = widening->subject->dataset;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        if (widening->unfit[i].bits) {
            audit_assume(widening->audit,
                         "'%s' must not have %s, on which the default fails or overflows",
                         arg->name, span_text(arg, widening->unfit[i]).text);
        }
    }
}

static void try_all(struct widening *widening)
{
    struct audit *audit = widening->audit;
    const struct dataset *dataset = widening->subject->dataset;
    bool has_core = try_spans(widening);
    if (!widening->has_passed) {
        try_round(widening, &(struct round){0});
    }
    if (has_few_outputs(dataset) && has_core) {
        try_outliers(widening, (struct round){0});
    }
    if (!widening->can_fail) {
        try_special_inputs(widening);
    }
    double cost_ns = (double)count_random(dataset) * round_ns(widening);
    for (size_t i = 0; widening->tuned && i < COUNT_OF(rounds) && audit_has_time(audit, cost_ns);
         i++) {
        try_each_arg(widening, &rounds[i], false);
    }
}

void audit_values(struct audit *audit, struct subject *subject, const struct subject *tuned)
{
    size_t count = subject->dataset->workload.arg_count;
    if (count_random(subject->dataset) == 0) {
        if (tuned) {
            audit_threads(audit, subject, tuned);
        }
        return;
    }
    struct widening widening = {audit,
                                subject,
                                tuned,
                                .can_fail = outputs_can_tell(subject->dataset, NULL),
                                .is_widened = xcalloc(count, sizeof(bool)),
                                .unfit = xcalloc(count, sizeof(struct span))};
    try_all(&widening);
    if (tuned) {
        state_limits(&widening);
    }
    free(widening.unfit);
    free(widening.is_widened);
}
