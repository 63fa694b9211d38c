#include "results/ship/extremes.h"

#include <math.h>

// `sign` is 1 for highs, and -1 for lows.
static bool take_value(char **records, const char *name, double value, double sign)
{
    double record = metrics_get(*records, name);
    bool is_new = isnan(record) || sign * value > sign * record;
    if (is_new) {
        metrics_set(records, name, value);
    }
    return is_new;
}

bool extremes_take(struct extremes *extremes, const struct outcome *outcome)
{
    struct strings names = {0};
    metrics_names(outcome->metrics, &names);
    bool is_new = take_value(&extremes->lows, "", outcome->time_ns, -1);
    for (size_t i = 0; i < names.count; i++) {
        double value = metrics_get(outcome->metrics, names.items[i]);
        is_new |= take_value(&extremes->lows, names.items[i], value, -1);
        is_new |= take_value(&extremes->highs, names.items[i], value, 1);
    }
    strings_clear(&names);
    return is_new;
}

void extremes_clear(struct extremes *extremes)
{
    free(extremes->lows);
    free(extremes->highs);
}
