#include "cli/cost.h"

#include <stdio.h>

static double value_of(double cost, bool maximize)
{
    return maximize ? 0 - cost : cost;
}

struct short_text cost_text(double cost, const char *objective, bool maximize)
{
    struct short_text out = duration_text(cost);
    if (objective) {
        snprintf(out.text, sizeof out.text, "%.60s %.12g", objective, value_of(cost, maximize));
    }
    return out;
}

struct short_text cost_member(double cost, const char *objective, bool maximize)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "\"%s\":%.40s", objective ? "value" : "time_ns",
             number_text(value_of(cost, maximize)).text);
    return out;
}

void cost_add(cJSON *object, const char *time_key, double cost, const char *objective,
              bool maximize)
{
    cJSON_AddStringToObject(object, "objective", objective);
    cJSON_AddItemToObject(object, objective ? "value" : time_key,
                          json_exact_number(value_of(cost, maximize)));
}
