#include "schema/records/metrics.h"

#include <math.h>

#include "base/json.h"

double metrics_get(const char *metrics, const char *name)
{
    cJSON *object = cJSON_Parse(metrics);
    double value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
    cJSON_Delete(object);
    return value;
}

void metrics_set(char **metrics, const char *name, double value)
{
    cJSON *object = cJSON_Parse(*metrics ? *metrics : "{}");
    cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    cJSON_AddNumberToObject(object, name, value);
    struct text json = {0};
    json_write(&json, object);
    cJSON_Delete(object);
    free(*metrics);
    *metrics = text_take(&json);
}

bool metrics_check(const char *metrics, struct error *err)
{
    cJSON *object = cJSON_ParseWithOpts(metrics, NULL, true);
    bool ok = !metrics || cJSON_IsObject(object);
    for (const cJSON *metric = object ? object->child : NULL; metric; metric = metric->next) {
        ok = ok && isfinite(cJSON_GetNumberValue(metric));
    }
    cJSON_Delete(object);
    return ok || error_input(err, "the metrics are not an object of finite numbers");
}

double objective_cost(struct objective objective, double value)
{
    return objective.maximize ? 0 - value : value; // Never -0.
}

double objective_value(struct objective objective, double cost)
{
    return objective_cost(objective, cost);
}

bool objective_equal(struct objective a, struct objective b)
{
    return a.maximize == b.maximize &&
           (a.name && b.name ? strcmp(a.name, b.name) == 0 : a.name == b.name);
}

struct objective objective_copy(struct objective objective)
{
    return (struct objective){xstrdup(objective.name), objective.maximize};
}
