#include "space/spec/reduced.h"

#include <math.h>

#include "space/expr/expr.h"
#include "space/spec/args.h"
#include "space/spec/objective.h"
#include "space/spec/schedule.h"

// In operations, of which plain loops do from one to twenty a nanosecond.
static const double MOST_UNREDUCED = 1.5e9;
static const double WANTED = 8e8;
static const double SLOWEST_OPERATION_S = 2e-8;

static const double LEAST_RATIO = 2;
static const double LEAST_FOOTPRINT = 4 << 20; // Several times a core's own caches.

enum {
    LEAST_SIZE = 32, // So that a tile, of repeats too, is not all edge.
    SMALL_SIZE = 256,
};

struct reducer {
    const struct spec *spec;
    const struct spec_manifest *manifest;
    const struct shape *real;
    struct analysis analysis;
};

// 0 if it is unknown.
static double evaluate(const char *expression, const struct shape *shape)
{
    struct error ignored;
    cJSON *text = cJSON_CreateString(expression ? expression : "0");
    const struct json source = json_root(text);
    const struct json no_knobs = json_root(NULL);
    struct space *space = space_new(&no_knobs, shape, &ignored);
    struct formula *formula = space ? formula_new(space, &source, &ignored) : NULL;
    double value = 0;
    bool ok = formula && formula_real(formula, NULL, &value, &ignored);
    formula_free(formula);
    space_free(space);
    cJSON_Delete(text);
    return ok ? value : 0;
}

static bool repeats(const struct reducer *reducer, const char *variable)
{
    struct json names = json_root(reducer->analysis.repeats);
    JSON_EACH(name, &names) {
        const char *text = cJSON_GetStringValue(name.item);
        const struct spec_arg *arg = text ? args_find(reducer->spec, text) : NULL;
        if (arg && expr_mentions(arg->amount, variable)) {
            return true;
        }
    }
    return false;
}

// By an eighth to a sixteenth, in a power of two, so that tiles leave much the same remainders.
static int64_t next_smaller(int64_t size)
{
    int64_t step = 1;
    while (step <= size / 16) {
        step *= 2;
    }
    return size - step;
}

// Large sizes keep their proportions. Small ones wait until all are small, and then go by size.
static double urgency(const struct reducer *reducer, const struct shape_variable *size)
{
    double value = (double)size->value;
    return value > SMALL_SIZE ? 1 + value / (double)*shape_get(reducer->real, size->name)
                              : value / SMALL_SIZE;
}

// Shrinks one size of that sort. False if there is none.
static bool shrink(const struct reducer *reducer, bool of_repeats, struct shape *shape)
{
    const double operations = evaluate(reducer->analysis.operations, shape);
    const double footprint = fmin(evaluate(reducer->analysis.footprint, shape), LEAST_FOOTPRINT);
    struct shape_variable *chosen = NULL;
    for (struct shape_variable *size = shape->variables; size < shape->variables + shape->count;
         size++) {
        const int64_t before = size->value;
        if (!strings_contain(&reducer->manifest->runtime_sizes, size->name) ||
            repeats(reducer, size->name) != of_repeats || next_smaller(before) < LEAST_SIZE ||
            (chosen && urgency(reducer, chosen) >= urgency(reducer, size))) {
            continue;
        }
        size->value = next_smaller(before);
        if (evaluate(reducer->analysis.operations, shape) < operations &&
            evaluate(reducer->analysis.footprint, shape) >= footprint) {
            chosen = size;
        }
        size->value = before;
    }
    if (chosen) {
        chosen->value = next_smaller(chosen->value);
    }
    return chosen != NULL;
}

// The constraints, and the lengths of data files, may rule it out.
static bool can_run(const struct reducer *reducer, const struct shape *shape)
{
    struct problem *problem =
        problem_new(reducer->spec, reducer->manifest, shape, &(struct error){0});
    uint32_t *config = problem ? space_config_new(problem->space) : NULL;
    if (problem) {
        space_stated_default(problem->space, config);
    }
    bool can = problem && space_allows(problem->space, config);
    free(config);
    problem_free(problem);
    return can;
}

static bool has_fixed_outputs(const struct spec *spec)
{
    for (size_t i = 0; i < spec->arg_count; i++) {
        if (spec->args[i].expected) {
            return true;
        }
    }
    return false;
}

struct reduction reduction_choose(const struct spec *spec, const struct spec_manifest *manifest,
                                  const struct shape *shape)
{
    struct reducer reducer = {spec, manifest, .real = shape};
    struct reduction chosen = {0};
    if (!schedule_find(spec, shape, &reducer.analysis) || spec->samples ||
        has_fixed_outputs(spec) || spec_objective(spec).name || spec_has_trade_offs(spec)) {
        return chosen;
    }
    const double whole = evaluate(reducer.analysis.operations, shape);
    struct shape smaller = shape_copy(shape);
    while (whole > MOST_UNREDUCED && (!chosen.shape.count || whole / chosen.ratio > WANTED) &&
           (shrink(&reducer, true, &smaller) || shrink(&reducer, false, &smaller))) {
        double ratio = whole / evaluate(reducer.analysis.operations, &smaller);
        if (ratio >= LEAST_RATIO && can_run(&reducer, &smaller)) {
            shape_clear(&chosen.shape);
            chosen = (struct reduction){shape_copy(&smaller), ratio};
        }
    }
    shape_clear(&smaller);
    return chosen;
}

double reduction_timeout_s(const struct spec *spec, const struct shape *shape)
{
    struct analysis analysis;
    if (!schedule_find(spec, shape, &analysis) || cJSON_HasObjectItem(spec->document, "timeout")) {
        return spec->timeout_s;
    }
    return fmax(spec->timeout_s, ceil(SLOWEST_OPERATION_S * evaluate(analysis.operations, shape)));
}
