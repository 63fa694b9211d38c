// The trials that no other beats on both of two metrics.
#pragma once

#include "results/lookup/stored_tasks.h"
#include "results/report/table.h"

struct pareto_front {
    struct objective across; // Here time has the name "time".
    struct objective down;
    bool down_is_objective; // Then a lucky first time stands behind the winner, as it ranks.
    uint32_t *rows;         // Ok ones, from the best of `down` to the best of `across`.
    size_t count;
};

struct pareto_fronts {
    struct pareto_front *items;
    size_t count;
    bool is_wanted; // They were asked for, or the spec trades one metric against another.
};

// Chooses the pairs, but leaves their rows. `asked` is "A" or "A,B", each with "max:" before it if
// more is better. If it is null, they are the objective and each other metric, those that are
// limited first. A metric that no trial has gives no front.
struct pareto_fronts pareto_plan(const struct table *table, const struct stored_task *stored,
                                 const char *asked);
void pareto_find(struct pareto_front *front, const struct table *table);
void pareto_clear(struct pareto_fronts *fronts);

// A time with its unit, or a number.
struct short_text pareto_value_text(struct objective axis, double value);
