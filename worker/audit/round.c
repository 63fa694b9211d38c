#include "worker/audit/round.h"

#include <stdio.h>

#include "base/rng.h"
#include "schema/records/elements.h"

struct span round_span(const struct round *round, const struct workload_arg *arg)
{
    struct span span = element_infos[arg->type].is_real ? round->reals : round->integers;
    return arg->has_range ? (struct span){0} : span;
}

// Among equal reals, any index is as right as another. So a kernel that gives integers gets one
// zero in place of all. Reals that are derived from equal integers may be mere rounding errors.
bool round_suits(const struct round *round, const struct dataset *dataset)
{
    size_t random_count = 0;
    bool any_has_ends = false;
    bool takes_reals = false;
    bool gives_integers = false;
    bool gives_reals = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        bool is_real = element_infos[arg->spec->type].is_real;
        random_count += arg->is_random;
        any_has_ends |= arg->is_random && has_ends(arg->spec);
        takes_reals |= arg->is_random && is_real && !arg->spec->has_range;
        gives_integers |= arg_is_output(arg->spec) && !is_real;
        gives_reals |= arg_is_output(arg->spec) && (is_real || arg->spec->member_count);
    }
    switch (round->background) {
    case BACKGROUND_ZEROS:
        return !gives_integers;
    case BACKGROUND_END:
        return any_has_ends && !gives_reals;
    case BACKGROUND_ASCENDING:
        return random_count == 1;
    default:
        return !round->key || (gives_integers && takes_reals);
    }
}

bool round_changes(const struct dataset *dataset, size_t index, size_t chosen)
{
    return dataset->args[index].is_random && (chosen == ALL_ARGS || chosen == index);
}

static void draw_background(const struct round *round, const struct dataset *dataset, uint64_t seed,
                            size_t index, bool is_changed)
{
    const struct dataset_arg *arg = &dataset->args[index];
    void *data = dataset_input(arg)->data;
    if (round->background == BACKGROUND_ZEROS) {
        draw_zeros(arg->spec, data);
    } else if (round->background == BACKGROUND_ASCENDING) {
        draw_ascending(arg->spec, data);
    } else if (round->background == BACKGROUND_END && is_changed && has_ends(arg->spec)) {
        draw_end(arg->spec, !round->is_negative, data);
    } else {
        seed = seed << 16 | (round->background == BACKGROUND_EQUAL ? 0 : index);
        draw_span(arg->spec, is_changed ? round_span(round, arg->spec) : (struct span){0}, seed,
                  data);
    }
}

static bool takes_key(const struct round *round, const struct workload_arg *arg)
{
    bool are_real = element_infos[round->key_type].is_real && element_infos[arg->type].is_real;
    return round->key && (are_real || round->key_type == arg->type) && !arg->has_range;
}

void round_draw(const struct round *round, const struct dataset *dataset, size_t chosen,
                uint64_t seed)
{
    struct rng rng = {seed};
    double place = round->outlier == OUTLIER_ANYWHERE ? rng_unit(&rng) : 0;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        if (dataset->args[i].is_random) {
            draw_background(round, dataset, seed, i, round_changes(dataset, i, chosen));
        }
        if (round->outlier != OUTLIER_NONE && !arg->member_count &&
            round_changes(dataset, i, chosen)) {
            element_store(arg->type, dataset_input(&dataset->args[i])->data,
                          round->outlier == OUTLIER_LAST ? arg->count - 1
                                                         : (size_t)(place * (double)arg->count),
                          takes_key(round, arg) ? *round->key
                                                : draw_outlier(arg, round->is_negative, i));
        }
    }
}

static struct short_text values_text(const struct round *round, const struct workload_arg *arg)
{
    struct span span = round_span(round, arg);
    struct short_text out;
    if (span.bits) {
        return span_words(arg, span);
    }
    if (takes_key(round, arg) && element_infos[arg->type].is_real) {
        snprintf(out.text, sizeof out.text, "an element that is %g", round->key->real);
        return out;
    }
    bool is_end = round->background == BACKGROUND_END && has_ends(arg);
    snprintf(out.text, sizeof out.text, "%s",
             round->outlier                              ? "one element that stands out"
             : round->background == BACKGROUND_ZEROS     ? "only zeros"
             : round->background == BACKGROUND_ASCENDING ? "ascending values"
             : !is_end                                   ? "other values"
             : round->is_negative                        ? "its highest value throughout"
                                                         : "its lowest value throughout");
    return out;
}

char *round_way(const struct round *round, const struct dataset *dataset, size_t chosen)
{
    struct text way = {0};
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        if (round_changes(dataset, i, chosen)) {
            text_format(&way, "%s '%s' has %s", way.length ? " and" : "when", arg->name,
                        values_text(round, arg).text);
        }
    }
    return text_take(&way);
}

char *round_remedy(const struct dataset *dataset, size_t chosen)
{
    struct text names = {0};
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        if (round_changes(dataset, i, chosen)) {
            text_format(&names, "%s'%s'", names.length ? " and " : "", dataset->args[i].spec->name);
        }
    }
    char *remedy =
        xformat("if programs pass no such values, give %s a \"range\" without them", names.data);
    text_clear(&names);
    return remedy;
}

// A failure on both signs does not say which of them it was.
void reach_note(struct reach *reach, const struct workload_arg *arg, struct span span, bool passed)
{
    span = span_fit(arg, span);
    reach->is_limited |= span.bits > 0 && !passed;
    for (int side = 0; span.bits > 0 && side < 2; side++) {
        bool is_own = span.signs == (side ? SIGNS_NEGATIVE : SIGNS_POSITIVE);
        uint64_t bit = UINT64_C(1) << (span.bits - 1);
        reach->passed[side] |= passed && (is_own || span.signs == SIGNS_BOTH) ? bit : 0;
        reach->failed[side] |= !passed && is_own ? bit : 0;
    }
}

// The most bits that passed, short of the fewest that failed.
static int bits_reached(const struct reach *reach, int side)
{
    uint64_t below_failures = (reach->failed[side] & -reach->failed[side]) - 1;
    uint64_t passed = reach->passed[side] & below_failures;
    return passed ? 64 - __builtin_clzll(passed) : 0;
}

struct short_text reach_text(const struct reach *reach, const struct workload_arg *arg)
{
    const struct element_info *info = &element_infos[arg->type];
    int above = bits_reached(reach, 0);
    int below = bits_reached(reach, 1);
    char low[16];
    snprintf(low, sizeof low, below ? "-2**%d" : "%d", below ? below : -info->is_real);
    struct short_text out;
    snprintf(out.text, sizeof out.text, above ? "from %s to 2**%d" : "from %s to %d", low,
             above           ? above
             : info->is_real ? 1
                             : 63);
    return out;
}
