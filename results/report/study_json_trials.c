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

static double status_of(const struct row *row)
{
    return row->status;
}

static double cost_of(const struct row *row)
{
    return outcome_has_time(row->status) ? row->cost : NAN;
}

static double cause_of(const struct row *row)
{
    return row->cause == TABLE_NONE ? NAN : (double)row->cause;
}

static double spread_of(const struct row *row)
{
    return row->spread;
}

static double build_of(const struct row *row)
{
    return row->build_ms;
}

static double wall_of(const struct row *row)
{
    return row->wall_ms;
}

static void write_series(const struct table *table, const char *key,
                         double (*get)(const struct row *row), int digits, struct text *out)
{
    json_open(out, key, '[');
    for (size_t i = 0; i < table->row_count; i++) {
        json_put_rounded(out, NULL, get(&table->rows[i]), digits);
    }
    json_close(out, ']');
}

void study_write_trials(const struct kernel_report_task *task, struct text *out)
{
    const struct study *study = task->study;
    const struct table *table = &study->table;
    json_open(out, "table", '{');
    write_series(table, "status", status_of, ROUGH_DIGITS, out);
    write_series(table, "cost", cost_of, task->objective.name ? VALUE_DIGITS : TIME_DIGITS, out);
    write_series(table, "cause", cause_of, ROUGH_DIGITS, out);
    write_series(table, "spread", spread_of, ROUGH_DIGITS, out);
    write_series(table, "build_ms", build_of, ROUGH_DIGITS, out);
    write_series(table, "measure_ms", wall_of, ROUGH_DIGITS, out);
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
