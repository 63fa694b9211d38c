#include "schema/records/metrics.h"

#include <math.h>
#include <stdio.h>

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

void metrics_names(const char *metrics, struct strings *out)
{
    cJSON *object = cJSON_Parse(metrics);
    for (const cJSON *metric = cJSON_IsObject(object) ? object->child : NULL; metric;
         metric = metric->next) {
        strings_add_unique(out, metric->string);
    }
    cJSON_Delete(object);
}

char *metrics_text(const char *metrics, const char *except)
{
    struct strings names = {0};
    struct text text = {0};
    metrics_names(metrics, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (!except || strcmp(names.items[i], except) != 0) {
            text_format(&text, "%s%s %s", text.length ? ", " : "", names.items[i],
                        metric_value_text(metrics_get(metrics, names.items[i])).text);
        }
    }
    strings_clear(&names);
    return text_take(&text);
}

struct short_text metric_value_text(double value)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.*g", value == round(value) ? 15 : 6, value);
    return out;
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
