// The columns of a table that hold its trials' metrics.
#include "results/report/table.h"

enum {
    MOST_METRICS = 128 // A check could print a new name each time.
};

static struct metric_column *find_metric(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->metric_count; i++) {
        if (strcmp(table->metrics[i].name, name) == 0) {
            return &table->metrics[i];
        }
    }
    return NULL;
}

static void add_metric(struct table *table, const char *name)
{
    struct metric_column *column = ARRAY_PUSH(table->metrics, table->metric_count);
    column->name = xstrdup(name);
    for (size_t count = 0; count + 1 < table->row_count;) {
        *ARRAY_PUSH(column->values, count) = NAN;
    }
}

void table_add_metrics(struct table *table, const char *metrics)
{
    cJSON *object = cJSON_Parse(metrics);
    for (const cJSON *metric = cJSON_IsObject(object) ? object->child : NULL; metric;
         metric = metric->next) {
        if (table->metric_count < MOST_METRICS && !find_metric(table, metric->string)) {
            add_metric(table, metric->string);
        }
    }
    for (size_t i = 0; i < table->metric_count; i++) {
        struct metric_column *column = &table->metrics[i];
        size_t count = table->row_count - 1;
        *ARRAY_PUSH(column->values, count) =
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, column->name));
    }
    cJSON_Delete(object);
}

double table_metric(const struct table *table, size_t row, const char *name)
{
    const struct metric_column *column = find_metric(table, name);
    double time_ns = table->rows[row].time_ns;
    return column ? column->values[row] : strcmp(name, "time") == 0 && time_ns > 0 ? time_ns : NAN;
}
