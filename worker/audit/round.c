#include "worker/audit/round.h"

#include <stdio.h>

#include "base/elements.h"
#include "base/rng.h"

struct span round_span(const struct round *round, const struct workload_arg *arg)
{
    struct span span = element_infos[arg->type].is_real ? round->reals : round->integers;
    return arg->has_range ? (struct span){0} : span;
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
    } else {
        seed = seed << 16 | (round->background == BACKGROUND_EQUAL ? 0 : index);
        draw_span(arg->spec, is_changed ? round_span(round, arg->spec) : (struct span){0}, seed,
                  data);
    }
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
        if (round->outlier != OUTLIER_NONE && round_changes(dataset, i, chosen)) {
            bool is_key = round->key && round->key_type == arg->type && !arg->has_range;
            element_store(arg->type, dataset_input(&dataset->args[i])->data,
                          round->outlier == OUTLIER_LAST ? arg->count - 1
                                                         : (size_t)(place * (double)arg->count),
                          is_key ? *round->key : draw_outlier(arg, round->is_negative, i));
        }
    }
}

char *round_way(const struct round *round, const struct dataset *dataset, size_t chosen)
{
    struct text way = {0};
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = dataset->args[i].spec;
        struct span span = round_span(round, arg);
        if (round_changes(dataset, i, chosen)) {
            text_format(&way, "%s '%s' has %s", way.length ? " and" : "when", arg->name,
                        span.bits                               ? span_text(arg, span).text
                        : round->outlier                        ? "one element that stands out"
                        : round->background == BACKGROUND_ZEROS ? "only zeros"
                                                                : "other values");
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
