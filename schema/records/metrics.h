// The numbers that a trial is measured by. Every trial has a time. Its other metrics are a JSON
// object of their true values, such as {"gain":12}, or null if it has none.
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/text.h"

// What kernels record, beside the numbers that their check reports.
#define METRIC_CODE_SIZE "code_size" // Bytes of code and constants.
#define METRIC_ERROR "error"         // Against the expected outputs.

// Over shapes that share a winner, a metric is its largest value. Where its least differs, that is
// kept too, under its name with this suffix.
#define METRIC_LEAST_SUFFIX ".least"

// The metric that a task's trials rank by. {0} is the shortest time.
struct objective {
    char *name; // Null for time.
    bool maximize;
};

// NaN if there is no such metric.
double metrics_get(const char *metrics, const char *name);

// Adds the metric, or gives it a new value. `*metrics` is owned.
void metrics_set(char **metrics, const char *name, double value);

// Appends their names.
void metrics_names(const char *metrics, struct strings *out);

// "size 4100, ratio 2.5", without the one named `except`, which may be null. To be freed.
NEVER_NULL char *metrics_text(const char *metrics, const char *except);

// A count in full, and any other number to six digits.
struct short_text metric_value_text(double value);

// False unless they are null, or an object of finite numbers.
bool metrics_check(const char *metrics, struct error *err);

// A cost is what ranks: the lower, the better. These turn the objective's value into one, and back.
double objective_cost(struct objective objective, double value);
double objective_value(struct objective objective, double cost);

bool objective_equal(struct objective a, struct objective b);

// The copy's name is to be freed.
struct objective objective_copy(struct objective objective);
