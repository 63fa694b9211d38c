#include "results/report/pareto.h"

// TABLE_NONE if no ok row has both.
static uint32_t first_with(const struct table *table, const char *one, const char *other)
{
    for (uint32_t row = 0; row < table->row_count; row++) {
        if (table->rows[row].status == OUTCOME_OK &&
            !isnan(table_metric(table, row, one) + table_metric(table, row, other))) {
            return row;
        }
    }
    return TABLE_NONE;
}

// True if a limit is kept better with more of the metric.
static bool limits_want_more(const struct table *table, struct metric_limits limits,
                             const char *name)
{
    uint32_t row = first_with(table, name, name);
    if (row == TABLE_NONE || !limits_exist(limits)) {
        return false;
    }
    struct outcome less = {.time_ns = table->rows[row].time_ns};
    for (size_t i = 0; i < table->metric_count; i++) {
        metrics_set(&less.metrics, table->metrics[i].name, table->metrics[i].values[row]);
    }
    struct outcome more = outcome_copy(&less);
    double value = table_metric(table, row, name);
    metrics_set(&more.metrics, name, value + fabs(value) + 1);
    bool wants_more = false;
    for (size_t i = 0; i < limits.texts->count; i++) {
        const struct metric_limits one = {&(struct strings){&limits.texts->items[i], 1},
                                          limits.shape};
        wants_more |= limits_excess(one, &more) < limits_excess(one, &less);
    }
    outcome_clear(&less);
    outcome_clear(&more);
    return wants_more;
}

static struct objective axis_named(const struct table *table, const struct stored_task *stored,
                                   const char *word)
{
    const struct objective objective = stored->task->objective;
    word += strspn(word, " ");
    if (text_starts_with(word, "max:") || text_starts_with(word, "min:")) {
        return (struct objective){xstrdup(word + 4), word[1] == 'a'};
    }
    bool is_objective = strcmp(word, objective.name ? objective.name : "time") == 0;
    return (struct objective){xstrdup(word),
                              is_objective ? objective.maximize
                                           : strcmp(word, "time") != 0 &&
                                                 limits_want_more(table, stored->limits, word)};
}

static void add_pair(struct pareto_fronts *fronts, const struct table *table,
                     const struct stored_task *stored, const char *across, const char *down)
{
    const struct objective objective = stored->task->objective;
    struct pareto_front front = {axis_named(table, stored, across),
                                 .down = axis_named(table, stored, down)};
    front.down_is_objective =
        objective_equal(front.down, (struct objective){objective.name ? objective.name : "time",
                                                       objective.maximize});
    if (strcmp(front.across.name, front.down.name) != 0 &&
        first_with(table, front.across.name, front.down.name) != TABLE_NONE) {
        *ARRAY_PUSH(fronts->items, fronts->count) = front;
    } else {
        free(front.across.name);
        free(front.down.name);
    }
}

struct pareto_fronts pareto_plan(const struct table *table, const struct stored_task *stored,
                                 const char *asked)
{
    const char *objective = stored->task->objective.name ? stored->task->objective.name : "time";
    struct pareto_fronts fronts = {
        .is_wanted = asked || (stored->spec && spec_has_trade_offs(stored->spec))};
    struct strings names = {0};
    strings_split(&names, asked, ",");
    for (size_t i = 0; !asked && limits_exist(stored->limits) && i < stored->limits.texts->count;
         i++) {
        limit_metrics(stored->limits.texts->items[i], stored->limits.shape, &names,
                      &(struct error){0});
    }
    for (size_t i = 0; !asked && i <= table->metric_count; i++) {
        strings_add_unique(&names, i < table->metric_count ? table->metrics[i].name : "time");
    }
    if (asked && names.count == 2) {
        add_pair(&fronts, table, stored, names.items[0], names.items[1]);
    } else {
        for (size_t i = 0; i < names.count; i++) {
            add_pair(&fronts, table, stored, names.items[i], objective);
        }
    }
    strings_clear(&names);
    return fronts;
}

struct point {
    double down; // Both are costs.
    double across;
    uint32_t row;
};

static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    int order = (a->down > b->down) - (a->down < b->down);
    order = order ? order : (a->across > b->across) - (a->across < b->across);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

void pareto_find(struct pareto_front *front, const struct table *table)
{
    struct point *points = xcalloc(table->row_count, sizeof *points);
    size_t count = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        const struct point point = {
            front->down_is_objective
                ? table->rows[row].rank
                : objective_cost(front->down, table_metric(table, row, front->down.name)),
            objective_cost(front->across, table_metric(table, row, front->across.name)), row};
        if (table->rows[row].status == OUTCOME_OK && !isnan(point.down + point.across)) {
            points[count++] = point;
        }
    }
    qsort(points, count, sizeof *points, compare_points);
    double best = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (points[i].across < best) {
            best = points[i].across;
            *ARRAY_PUSH(front->rows, front->count) = points[i].row;
        }
    }
    free(points);
}

void pareto_clear(struct pareto_fronts *fronts)
{
    for (size_t i = 0; i < fronts->count; i++) {
        free(fronts->items[i].across.name);
        free(fronts->items[i].down.name);
        free(fronts->items[i].rows);
    }
    free(fronts->items);
}

struct short_text pareto_value_text(struct objective axis, double value)
{
    return strcmp(axis.name, "time") == 0 ? duration_text(value) : metric_value_text(value);
}
