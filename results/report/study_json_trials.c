// Arrays of plain numbers are a tenth the size of objects, and a browser reads them at once.
#include "base/json_writer.h"
#include "results/report/study_json.h"

enum {
    TIME_DIGITS = 6,
    VALUE_DIGITS = 12,
    ROUGH_DIGITS = 3,
};

static void write_column(const struct table *table, size_t index, struct text *out)
{
    const struct table_column *column = &table->columns[index];
    json_open(out, NULL, '{');
    json_put_text(out, "name", column->name);
    json_open(out, "values", '[');
    for (size_t i = 0; i < column->value_count; i++) {
        char *assignment = xformat("%s=%s", column->name, column->values[i].word);
        json_open(out, NULL, '[');
        json_put_text(out, NULL, column->values[i].word);
        json_put_owned(out, NULL, strings_command_line(&(struct strings){&assignment, 1}));
        json_close(out, ']');
        free(assignment);
    }
    json_close(out, ']');
    json_open(out, "cells", '[');
    for (size_t row = 0; row < table->row_count; row++) {
        json_put_integer(out, NULL, table_cells(table, row)[index]);
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_axis(const struct table *table, const struct axis *axis, struct text *out)
{
    json_open(out, NULL, '{');
    json_put_text(out, "name", axis->name);
    json_put_integer(out, "column", axis->column);
    json_open(out, "levels", '[');
    for (size_t i = 0; i < axis->level_count; i++) {
        json_put_text(out, NULL, axis->levels[i].word);
    }
    json_close(out, ']');
    json_open(out, "level_of", '[');
    for (size_t i = 0; i < table->columns[axis->column].value_count; i++) {
        json_put_integer(out, NULL, axis->level_of[i]);
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_series(const struct table *table, int cost_digits, struct text *out)
{
    static const char *const keys[] = {"status", "cost",     "cause",
                                       "spread", "build_ms", "measure_ms"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        int digits = strcmp(keys[i], "cost") == 0 ? cost_digits : ROUGH_DIGITS;
        json_open(out, keys[i], '[');
        for (size_t j = 0; j < table->row_count; j++) {
            const struct row *row = &table->rows[j];
            double cost = outcome_has_time(row->status) ? row->cost : NAN;
            double cause = row->cause == TABLE_NONE ? NAN : (double)row->cause;
            const double values[] = {row->status, cost,          cause,
                                     row->spread, row->build_ms, row->wall_ms};
            json_put_rounded(out, NULL, values[i], digits);
        }
        json_close(out, ']');
    }
}

// Time is among them only where it is not the cost.
static void write_metrics(const struct table *table, bool with_time, struct text *out)
{
    json_open(out, "metrics", '[');
    for (size_t i = 0; i < table->metric_count + with_time; i++) {
        const char *name = i < table->metric_count ? table->metrics[i].name : "time";
        json_open(out, NULL, '{');
        json_put_text(out, "name", name);
        json_open(out, "values", '[');
        for (size_t row = 0; row < table->row_count; row++) {
            json_put_rounded(out, NULL, table_metric(table, row, name), VALUE_DIGITS);
        }
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
    json_open(out, "past_limits", '[');
    for (size_t row = 0; row < table->row_count; row++) {
        if (table->rows[row].is_past_limits) {
            json_put_integer(out, NULL, (int64_t)row);
        }
    }
    json_close(out, ']');
}

void study_write_trials(const struct kernel_report_task *task, struct text *out)
{
    const struct study *study = task->study;
    const struct table *table = &study->table;
    json_open(out, "table", '{');
    write_series(table, task->record.objective.name ? VALUE_DIGITS : TIME_DIGITS, out);
    write_metrics(table, task->record.objective.name != NULL, out);
    json_open(out, "columns", '[');
    for (size_t i = 0; i < table->column_count; i++) {
        write_column(table, i, out);
    }
    json_close(out, ']');
    json_open(out, "axes", '[');
    for (size_t i = 0; i < study->axes.count; i++) {
        write_axis(table, &study->axes.items[i], out);
    }
    json_close(out, ']');
    json_close(out, '}');
}
