// The numbers that a trial is measured by. Every trial has a time. Its other metrics are a JSON
// object of their true values, such as {"gain":12}, or null if it has none.
#pragma once

#include <stdbool.h>

#include "base/error.h"

// The metric that a task's trials rank by. {0} is the shortest time.
struct objective {
    char *name; // Null for time.
    bool maximize;
};

// NaN if there is no such metric.
double metrics_get(const char *metrics, const char *name);

// Adds the metric, or gives it a new value. `*metrics` is owned.
void metrics_set(char **metrics, const char *name, double value);

// False unless they are null, or an object of finite numbers.
bool metrics_check(const char *metrics, struct error *err);

// A cost is what ranks: the lower, the better. These turn the objective's value into one, and back.
double objective_cost(struct objective objective, double value);
double objective_value(struct objective objective, double cost);

bool objective_equal(struct objective a, struct objective b);

// The copy's name is to be freed.
struct objective objective_copy(struct objective objective);
