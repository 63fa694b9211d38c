#include "base/json_writer.h"
#include "results/report/kernel_report.h"
#include "results/report/study_json.h"

static void write_outline(const struct kernel_report_task *task, struct text *out)
{
    json_put_integer(out, "task", task->record.id);
    json_put_raw(out, "shape", task->record.shape);
    json_put_text(out, "label", task->label);
    json_put_text(out, "device", task->record.device);
    json_put_text(out, "compiler", task->record.compiler);
    json_put_text(out, "state", standing_name(task->standing));
    json_put_text(out, "imported", task->record.origin);
    json_put_text(out, "objective", task->record.objective.name);
    json_put_bool(out, "maximize", task->record.objective.maximize);
    json_put_number(out, "flops", task->record.flops);
    json_put_text(out, "command", task->command);
    json_put_integer(out, "trials", task->trials);
    if (!task->winner) {
        json_put_raw(out, "best", NULL);
        return;
    }
    json_open(out, "best", '{');
    json_put_raw(out, "config", task->winner);
    study_write_cost(task, task->best, out);
    json_put_raw(out, "metrics", task->best_metrics ? task->best_metrics : "{}");
    json_put_bool(out, "audited", task->audited);
    struct strings assumptions = strings_of_lines(task->assumptions);
    json_put_strings(out, "assumptions", &assumptions);
    strings_clear(&assumptions);
    json_close(out, '}');
}

static void write_transfer(const struct kernel_report_task *target, const struct transfer *transfer,
                           struct text *out)
{
    static const char *const kinds[] = {
        [TRANSFER_INVALID] = "invalid",
        [TRANSFER_UNTRIED] = "untried",
        [TRANSFER_NEIGHBOURS] = "neighbours",
        [TRANSFER_MEASURED] = "measured",
    };
    json_open(out, NULL, '{');
    json_put_integer(out, "task", target->record.id);
    json_put_text(out, "kind", kinds[transfer->kind]);
    json_put_text(out, "text", transfer_text(transfer).text);
    if (transfer->kind >= TRANSFER_NEIGHBOURS) {
        json_put_bool(out, "refitted", transfer->is_refitted);
        json_put_text(out, "status", outcome_status_name(transfer->status));
    }
    if (transfer->kind >= TRANSFER_NEIGHBOURS && outcome_has_time(transfer->status)) {
        study_write_cost(target, transfer->cost, out);
        json_put_rounded(out, "gap", transfer->gap, 4);
    }
    json_close(out, '}');
}

// What its winner costs in each task that is compared, if it is one of them.
static void write_transfers(const struct kernel_report *report,
                            const struct kernel_report_task *task, struct text *out)
{
    json_open(out, "winner_on", '[');
    for (size_t from = 0; from < report->compared_count; from++) {
        bool is_this = task == &report->tasks[report->compared[from]];
        for (size_t to = 0; is_this && to < report->compared_count; to++) {
            write_transfer(&report->tasks[report->compared[to]], &report->transfers[from][to], out);
        }
    }
    json_close(out, ']');
}

static void write_members(const struct kernel_report *report, const struct kernel_report_task *task,
                          struct text *out)
{
    json_put_text(out, "kernel", report->kernel);
    write_outline(task, out);
    write_transfers(report, task, out);
    if (task->in_full) {
        study_write_findings(task, out);
    }
}

void kernel_report_write_task(const struct kernel_report *report,
                              const struct kernel_report_task *task, struct text *out)
{
    json_open(out, NULL, '{');
    write_members(report, task, out);
    json_close(out, '}');
}

void kernel_report_write(const struct kernel_report *report, struct text *out)
{
    json_open(out, NULL, '{');
    json_put_text(out, "kernel", report->kernel);
    json_put_integer(out, "stale", report->stale);
    json_put_bool(out, "cut", report->is_cut);
    json_open(out, "tasks", '[');
    for (size_t i = 0; i < report->task_count; i++) {
        json_open(out, NULL, '{');
        write_members(report, &report->tasks[i], out);
        if (report->tasks[i].in_full) {
            study_write_trials(&report->tasks[i], out);
        }
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}
