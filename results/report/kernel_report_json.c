#include "results/report/kernel_report.h"
#include "results/report/stream.h"
#include "results/report/study_json.h"

static void write_outline(const struct kernel_report_task *task, struct text *out)
{
    stream_count(out, "task", task->id);
    stream_raw(out, "shape", task->shape);
    stream_text(out, "label", task->label);
    stream_text(out, "device", task->device);
    stream_text(out, "compiler", task->compiler);
    stream_text(out, "state", standing_name(task->standing));
    stream_text(out, "imported", task->origin);
    stream_text(out, "objective", task->objective.name);
    stream_bool(out, "maximize", task->objective.maximize);
    stream_number(out, "flops", task->flops);
    stream_text(out, "command", task->command);
    stream_count(out, "trials", task->trials);
    if (!task->winner) {
        stream_raw(out, "best", NULL);
        return;
    }
    stream_open(out, "best", '{');
    stream_raw(out, "config", task->winner);
    study_write_cost(task, task->best, out);
    stream_bool(out, "audited", task->audited);
    struct strings assumptions = strings_of_lines(task->assumptions);
    stream_strings(out, "assumptions", &assumptions);
    strings_clear(&assumptions);
    stream_close(out, '}');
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
    stream_open(out, NULL, '{');
    stream_count(out, "task", target->id);
    stream_text(out, "kind", kinds[transfer->kind]);
    stream_text(out, "text", transfer_text(transfer).text);
    if (transfer->kind >= TRANSFER_NEIGHBOURS) {
        stream_bool(out, "refitted", transfer->is_refitted);
        stream_text(out, "status", outcome_status_name(transfer->status));
    }
    if (transfer->kind >= TRANSFER_NEIGHBOURS && outcome_has_time(transfer->status)) {
        study_write_cost(target, transfer->cost, out);
        stream_rounded(out, "gap", transfer->gap, 4);
    }
    stream_close(out, '}');
}

// What its winner costs in each task that is compared, if it is one of them.
static void write_transfers(const struct kernel_report *kernel_report,
                            const struct kernel_report_task *task, struct text *out)
{
    stream_open(out, "winner_on", '[');
    for (size_t from = 0; from < kernel_report->compared_count; from++) {
        bool is_this = task == &kernel_report->tasks[kernel_report->compared[from]];
        for (size_t to = 0; is_this && to < kernel_report->compared_count; to++) {
            write_transfer(&kernel_report->tasks[kernel_report->compared[to]],
                           &kernel_report->transfers[from][to], out);
        }
    }
    stream_close(out, ']');
}

static void write_members(const struct kernel_report *kernel_report,
                          const struct kernel_report_task *task, struct text *out)
{
    stream_text(out, "kernel", kernel_report->kernel);
    write_outline(task, out);
    write_transfers(kernel_report, task, out);
    if (task->in_full) {
        study_write_findings(task, out);
    }
}

void kernel_report_write_task(const struct kernel_report *kernel_report,
                              const struct kernel_report_task *task, struct text *out)
{
    stream_open(out, NULL, '{');
    write_members(kernel_report, task, out);
    stream_close(out, '}');
}

void kernel_report_write(const struct kernel_report *kernel_report, struct text *out)
{
    stream_open(out, NULL, '{');
    stream_text(out, "kernel", kernel_report->kernel);
    stream_count(out, "stale", kernel_report->stale);
    stream_bool(out, "cut", kernel_report->is_cut);
    stream_open(out, "tasks", '[');
    for (size_t i = 0; i < kernel_report->task_count; i++) {
        stream_open(out, NULL, '{');
        write_members(kernel_report, &kernel_report->tasks[i], out);
        if (kernel_report->tasks[i].in_full) {
            study_write_trials(&kernel_report->tasks[i], out);
        }
        stream_close(out, '}');
    }
    stream_close(out, ']');
    stream_close(out, '}');
}
