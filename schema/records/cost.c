#include "schema/records/cost.h"

#include <math.h>
#include <stdio.h>

struct short_text cost_text(double cost, struct objective objective)
{
    struct short_text out = duration_text(cost);
    if (objective.name) {
        snprintf(out.text, sizeof out.text, "%.60s %.12g", objective.name,
                 objective_value(objective, cost));
    }
    return out;
}

struct short_text cost_details(const struct outcome *outcome, double flops)
{
    struct short_text out = {""};
    double spread = outcome_spread(outcome);
    if (!isnan(spread)) {
        snprintf(out.text, sizeof out.text, " ± %.1f%% over %zu runs", 100 * spread,
                 outcome->sample_count);
    } else if (outcome->sample_count > 1) {
        snprintf(out.text, sizeof out.text, " over %zu runs", outcome->sample_count);
    }
    if (flops > 0 && outcome->time_ns > 0) {
        double rate = flops / outcome->time_ns;
        size_t used = strlen(out.text);
        snprintf(out.text + used, sizeof out.text - used, ", %.*f GFLOP/s", rate < 10 ? 2 : 1,
                 rate);
    }
    return out;
}

void cost_add(cJSON *object, const char *time_key, double cost, struct objective objective)
{
    cJSON_AddStringToObject(object, "objective", objective.name);
    cJSON_AddNumberToObject(object, objective.name ? "value" : time_key,
                            objective_value(objective, cost));
}
