#include "cli/command.h"
#include "cli/stores/kernel_reports.h"
#include "cli/terminal.h"
#include "results/report/page.h"
#include "results/ship/generated.h"

enum {
    TOP = 5
};

static void add_kernel_report(void *json, const struct kernel_report *report)
{
    kernel_report_write(report, json);
    if (report->is_cut) {
        terminal_say(stderr,
                     "%s: the report has only the newest %d tasks; --shape and --device choose "
                     "others\n",
                     report->kernel, KERNEL_REPORT_MOST_TASKS);
    }
}

static bool deliver(const char *path, const struct text *page, struct error *err)
{
    if (strcmp(path, "-") == 0) {
        fwrite(page->data, 1, page->length, stdout);
        return true;
    }
    if (!outputs_check(&(struct outputs){.source = path}, err) ||
        !generated_write(path, page->data, err)) {
        return false;
    }
    terminal_say(stdout, "%s\n", path);
    return true;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct text json = {0};
    struct text page = {0};
    text_add(&json, "[");
    const struct kernel_report_request request = {.top = TOP, .most_full = SIZE_MAX};
    bool ok = kernel_reports_read(args, request, add_kernel_report, &json, err);
    if (ok) {
        text_add(&json, "]");
        page_write(json.data, &page);
        ok = deliver(arguments_text(args, "output", "tune-report.html"), &page, err);
    }
    text_clear(&page);
    text_clear(&json);
    return ok;
}

static const struct option options[] = {
    OPTIONS_KERNEL_REPORT,
    {"output", OPTION_TEXT, "FILE", "the file to write, or - (default: tune-report.html)"},
    {0},
};

const struct command command_report = {
    .name = "report",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "[SPEC|NAME]...",
            .max_operands = SIZE_MAX,
            .summary = "Write plots and tables of the results as one HTML file.",
            .details = "The file works offline. With no operand it covers every kernel. It "
                       "replaces an older\nreport, and no other file.",
            .example = "tune report sgemm.json --output sgemm.html",
            .options = options,
        },
    .run = run,
};
