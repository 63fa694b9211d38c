#include "results/report/study_json.h"

#include "base/json_writer.h"

enum {
    GAP_DIGITS = 4
};

void study_write_cost(const struct kernel_report_task *task, double cost, struct text *out)
{
    json_put_number(out, task->record.objective.name ? "value" : "time_ns",
                    objective_value(task->record.objective, cost));
}

static void write_result(const struct kernel_report_task *task, uint32_t index, struct text *out)
{
    const struct row *row = &task->study->table.rows[index];
    json_put_integer(out, "trial", index + 1);
    json_put_text(out, "status", outcome_status_name(row->status));
    if (outcome_has_time(row->status)) {
        double gap = study_gap(task->study, row);
        study_write_cost(task, row->cost, out);
        json_put_rounded(out, "gap", gap, GAP_DIGITS);
        json_put_text(out, "gap_text", gap_text(gap, row->status).text);
        if (task->record.objective.name && row->time_ns > 0) {
            json_put_number(out, "run_ns", row->time_ns);
        }
        json_open(out, "metrics", '{');
        for (size_t i = 0; i < task->study->table.metric_count; i++) {
            const struct metric_column *metric = &task->study->table.metrics[i];
            if (!isnan(metric->values[index])) {
                json_put_number(out, metric->name, metric->values[index]);
            }
        }
        json_close(out, '}');
        json_put_bool(out, "within_limits", !row->is_past_limits);
    }
}

static void write_row(const struct kernel_report_task *task, const char *key, uint32_t index,
                      struct text *out)
{
    const struct table *table = &task->study->table;
    json_open(out, key, '{');
    write_result(task, index, out);
    json_put_owned(out, "words", table_words(table, index));
    json_put_rounded(out, "spread", table->rows[index].spread, GAP_DIGITS);
    json_put_integer(out, "runs", table->rows[index].runs);
    json_put_bool(out, "confirmed", table->rows[index].confirmed);
    json_close(out, '}');
}

static void write_convergence(const struct kernel_report_task *task, struct text *out)
{
    const struct convergence *convergence = &task->study->convergence;
    json_open(out, "convergence", '{');
    json_put_text(out, "verdict", verdict_name(convergence->verdict));
    json_put_owned(out, "text", study_verdict_text(task->study));
    json_put_integer(out, "near_after", convergence->near_after);
    json_open(out, "steps", '[');
    for (size_t i = 0; i < convergence->step_count; i++) {
        json_open(out, NULL, '{');
        json_put_integer(out, "trial", convergence->steps[i] + 1);
        study_write_cost(task, task->study->table.rows[convergence->steps[i]].rank, out);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_knob(const struct kernel_report_task *task, const struct knob_finding *knob,
                       struct text *out)
{
    const struct table *table = &task->study->table;
    const struct table_column *column = &table->columns[knob->column];
    json_open(out, NULL, '{');
    json_put_text(out, "name", column->name);
    json_put_rounded(out, "importance", knob->importance, GAP_DIGITS);
    json_put_integer(out, "values_tried", column->value_count);
    json_open(out, "best_values", '[');
    for (size_t i = 0; i < knob->best_count; i++) {
        uint32_t row = knob->best_rows[i];
        json_open(out, NULL, '{');
        json_put_text(out, "word", column->values[table_cells(table, row)[knob->column]].word);
        write_result(task, row, out);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_knobs(const struct kernel_report_task *task, struct text *out)
{
    const struct study *study = task->study;
    json_put_rounded(out, "explained", study->explained, GAP_DIGITS);
    json_put_text(out, "importance_doubt", study_importance_caveat(study));
    json_open(out, "knobs", '[');
    for (size_t i = 0; i < study->table.column_count; i++) {
        write_knob(task, &study->knobs[i], out);
    }
    json_close(out, ']');
    json_open(out, "edges", '[');
    for (size_t i = 0; i < study->edge_count; i++) {
        const struct edge *edge = &study->edges[i];
        json_open(out, NULL, '{');
        json_put_text(out, "knob", edge->axis->name);
        json_put_text(out, "edge", edge->is_high ? "upper" : "lower");
        json_put_bool(out, "can_widen", edge->can_widen);
        json_put_owned(out, "text", study_edge_text(study, edge));
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_fronts(const struct kernel_report_task *task, struct text *out)
{
    const struct study *study = task->study;
    json_put_strings(out, "limits", &study->limits);
    json_open(out, "pareto", '[');
    for (size_t i = 0; i < study->fronts.count; i++) {
        const struct pareto_front *front = &study->fronts.items[i];
        json_open(out, NULL, '{');
        json_put_text(out, "x", front->across.name);
        json_put_text(out, "y", front->down.name);
        json_open(out, "front", '[');
        for (size_t j = 0; j < front->count; j++) {
            write_row(task, NULL, front->rows[j], out);
        }
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_failures(const struct study *study, struct text *out)
{
    json_open(out, "failures", '[');
    for (size_t i = 0; i < study->failures.count; i++) {
        const struct failure *failure = &study->failures.items[i];
        json_open(out, NULL, '{');
        json_put_text(out, "status", outcome_status_name(failure->status));
        json_put_integer(out, "count", failure->count);
        json_put_text(out, "cause", failure->cause);
        json_put_strings(out, "shared", &failure->shared);
        json_put_owned(out, "example", table_words(&study->table, failure->example));
        json_put_text(out, "message", failure->message);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_spending(const struct study *study, struct text *out)
{
    json_open(out, "spending", '{');
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        const struct spending *spending = &study->spending[status];
        json_open(out, outcome_status_name(status), '{');
        json_put_integer(out, "trials", spending->trials);
        json_put_rounded(out, "build_ms", spending->build_ms, 6);
        json_put_rounded(out, "measure_ms", spending->measure_ms, 6);
        json_close(out, '}');
    }
    json_close(out, '}');
}

void study_write_findings(const struct kernel_report_task *task, struct text *out)
{
    const struct study *study = task->study;
    json_put_integer(out, "invalid", study->invalid);
    if (study->baseline != TABLE_NONE) {
        write_row(task, "default", study->baseline, out);
    }
    json_open(out, "top", '[');
    for (size_t i = 0; i < study->top_count; i++) {
        write_row(task, NULL, study->top[i], out);
    }
    json_close(out, ']');
    write_convergence(task, out);
    write_fronts(task, out);
    write_knobs(task, out);
    write_failures(study, out);
    write_spending(study, out);
}
