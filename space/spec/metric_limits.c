#include "space/spec/metric_limits.h"

#include <float.h>
#include <math.h>

#include "space/expr/node.h"

static const struct {
    const char *name;
    double nanoseconds;
} time_units[] = {
    {"time", 1e9}, {"time_s", 1e9}, {"time_ms", 1e6}, {"time_us", 1e3}, {"time_ns", 1},
};

// 0 unless the name is one of time's.
static double time_unit_ns(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(time_units); i++) {
        if (strcmp(name, time_units[i].name) == 0) {
            return time_units[i].nanoseconds;
        }
    }
    return 0;
}

static void add_names(const struct node *node, struct strings *out)
{
    if (node->op == OP_NAME) {
        strings_add_unique(out, node->name);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        add_names(node->children[i], out);
    }
}

static bool find_names(const char *text, struct strings *out, struct error *err)
{
    struct arena arena = {0};
    const struct node *root = node_parse(text, &arena, err);
    bool ok = root && (operation_compares(root->op) || root->op == OP_IN || root->op == OP_NOT_IN ||
                       (root->op >= OP_NOT && root->op <= OP_CHOOSE) ||
                       error_input(err, "expected a comparison, such as \"size <= 5000\""));
    if (ok) {
        add_names(root, out);
    }
    arena_clear(&arena);
    return ok;
}

bool limit_metrics(const char *text, const struct shape *shape, struct strings *out,
                   struct error *err)
{
    struct strings names = {0};
    bool ok = find_names(text, &names, err);
    bool has_metric = false;
    for (size_t i = 0; i < names.count; i++) {
        if (!shape || !shape_get(shape, names.items[i])) {
            strings_add_unique(out, time_unit_ns(names.items[i]) ? "time" : names.items[i]);
            has_metric = true;
        }
    }
    strings_clear(&names);
    return ok && (has_metric || error_input(err, "'%.200s' names no metric", text));
}

// A metric goes before a shape variable or a unit of time that has its name. NaN if none has.
static double value_of(const char *name, const struct shape *shape, const struct outcome *outcome)
{
    double value = metrics_get(outcome->metrics, name);
    const int64_t *size = shape ? shape_get(shape, name) : NULL;
    if (!isnan(value) || size) {
        return size && isnan(value) ? (double)*size : value;
    }
    return time_unit_ns(name) && outcome->time_ns > 0 ? outcome->time_ns / time_unit_ns(name) : NAN;
}

// `choices` are all 0.
static double node_excess(const struct node *node, const uint32_t *choices)
{
    if (node->op == OP_AND || node->op == OP_OR) {
        double excess = node_excess(node->children[0], choices);
        for (uint32_t i = 1; i < node->child_count; i++) {
            excess =
                (node->op == OP_AND ? fmax : fmin)(excess, node_excess(node->children[i], choices));
        }
        return excess;
    }
    const struct value truth = node_try(node, choices);
    double distance = 1;
    if (node->op >= OP_LESS && node->op <= OP_GREATER_EQUAL) {
        const struct value left = node_try(node->children[0], choices);
        const struct value right = node_try(node->children[1], choices);
        if (value_is_number(left) && value_is_number(right)) {
            double bound = fabs(value_number(node->children[1]->varies ? left : right));
            distance = fabs(value_number(left) - value_number(right)) / (bound > 0 ? bound : 1);
        }
    }
    return value_is_true(truth) ? -distance : fmax(distance, DBL_MIN);
}

// Each name is a variable with two equal values, since a constant would be folded away.
struct binding {
    struct variable variable;
    struct value values[2];
};

static double excess_at(const char *text, const struct shape *shape, const struct outcome *outcome)
{
    struct error ignored;
    struct strings names = {0};
    bool ok = find_names(text, &names, &ignored);
    struct binding *bindings = xcalloc(names.count, sizeof *bindings);
    struct scope scope = {xcalloc(names.count, sizeof *scope.variables), 0};
    for (size_t i = 0; i < names.count; i++) {
        struct binding *binding = &bindings[i];
        double value = value_of(names.items[i], shape, outcome);
        uint32_t count = shape && shape_get(shape, names.items[i]) ? 1 : 2;
        binding->values[0] = binding->values[1] = value_simplest(value);
        binding->variable = (struct variable){names.items[i], 0, count, .values = binding->values};
        if (!isnan(value)) {
            scope.variables[scope.count++] = &binding->variable;
        }
    }
    struct expr *expr = ok ? expr_new(text, &scope, &ignored) : NULL;
    double excess = expr ? node_excess(expr->root, &(uint32_t){0}) : INFINITY;
    expr_free(expr);
    free(scope.variables);
    free(bindings);
    strings_clear(&names);
    return excess;
}

// The worst with each metric from `names[next]` on at either end of its range.
static double excess_over_ranges(const char *text, const struct shape *shape,
                                 const struct outcome *outcome, const struct strings *names,
                                 size_t next)
{
    if (next == names->count) {
        return excess_at(text, shape, outcome);
    }
    double excess = excess_over_ranges(text, shape, outcome, names, next + 1);
    char *name = xformat("%s" METRIC_LEAST_SUFFIX, names->items[next]);
    double least = metrics_get(outcome->metrics, name);
    if (!isnan(least)) {
        struct outcome low = {.time_ns = outcome->time_ns, .metrics = xstrdup(outcome->metrics)};
        metrics_set(&low.metrics, names->items[next], least);
        excess = fmax(excess, excess_over_ranges(text, shape, &low, names, next + 1));
        outcome_clear(&low);
    }
    free(name);
    return excess;
}

// A shared winner must keep a limit on each of its shapes.
static double excess_of(const char *text, const struct shape *shape, const struct outcome *outcome)
{
    struct strings names = {0};
    if (outcome->metrics && strstr(outcome->metrics, METRIC_LEAST_SUFFIX)) {
        find_names(text, &names, &(struct error){0});
    }
    double excess = excess_over_ranges(text, shape, outcome, &names, 0);
    strings_clear(&names);
    return excess;
}

double limits_excess(struct metric_limits limits, const struct outcome *outcome)
{
    double excess = outcome_has_time(outcome->status) ? -INFINITY : INFINITY;
    for (size_t i = 0; limits_exist(limits) && i < limits.texts->count; i++) {
        excess = fmax(excess, excess_of(limits.texts->items[i], limits.shape, outcome));
    }
    return excess;
}

char *limits_missing_metric(struct metric_limits limits, const struct outcome *outcome)
{
    struct strings names = {0};
    for (size_t i = 0; limits_exist(limits) && i < limits.texts->count; i++) {
        limit_metrics(limits.texts->items[i], limits.shape, &names, &(struct error){0});
    }
    char *missing = NULL;
    for (size_t i = 0; !missing && i < names.count; i++) {
        missing = isnan(value_of(names.items[i], NULL, outcome)) ? xstrdup(names.items[i]) : NULL;
    }
    strings_clear(&names);
    return missing;
}

char *limits_broken(struct metric_limits limits, const struct outcome *outcome)
{
    struct text broken = {0};
    for (size_t i = 0; limits_exist(limits) && i < limits.texts->count; i++) {
        if (excess_of(limits.texts->items[i], limits.shape, outcome) > 0) {
            text_format(&broken, "%s%s", broken.length ? " and " : "", limits.texts->items[i]);
        }
    }
    return broken.data;
}

bool limits_replace(struct metric_limits usual, const struct strings *asked, struct strings *out,
                    struct error *err)
{
    struct strings replaced = {0};
    bool ok = true;
    for (size_t i = 0; ok && asked && i < asked->count; i++) {
        ok = limit_metrics(asked->items[i], usual.shape, &replaced, err) ||
             error_wrap(err, "the limit");
        strings_add(out, asked->items[i]);
    }
    for (size_t i = 0; limits_exist(usual) && i < usual.texts->count; i++) {
        struct strings names = {0};
        bool stays = limit_metrics(usual.texts->items[i], usual.shape, &names, &(struct error){0});
        for (size_t j = 0; j < names.count; j++) {
            stays &= !strings_contain(&replaced, names.items[j]);
        }
        if (stays) {
            strings_add(out, usual.texts->items[i]);
        }
        strings_clear(&names);
    }
    strings_clear(&replaced);
    return ok;
}
