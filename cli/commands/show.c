#include "cli/command.h"
#include "cli/listing.h"
#include "cli/stores/kernel_reports.h"
#include "cli/stores/study_text.h"
#include "cli/terminal.h"
#include "schema/records/cost.h"

enum {
    MOST_IN_FULL = KERNEL_REPORT_MOST_COMPARED,
    WIDEST_LABEL = 80,
};

static void add_task_cells(struct listing *listing, const struct kernel_report_task *task)
{
    listing_cell(listing, "%.*s%s", WIDEST_LABEL, *task->label ? task->label : "-",
                 strlen(task->label) > WIDEST_LABEL ? "..." : "");
    listing_cell(listing, "%s", task->record.device);
}

static void print_outline(const struct kernel_report *report)
{
    static const char *const headings[] = {"TASK", "TRIALS", "BEST", "SHAPE", "DEVICE", NULL};
    struct listing listing = {.headings = headings};
    terminal_tint(stdout, TINT_BOLD, "%s has %s%zu tasks", report->kernel,
                  report->is_cut ? "more than " : "", report->task_count);
    puts(". Choose with --task, --shape or --device.");
    for (size_t i = 0; i < report->task_count; i++) {
        const struct kernel_report_task *task = &report->tasks[i];
        const struct short_text best = cost_text(task->best, task->record.objective);
        listing_cell(&listing, "%lld", (long long)task->record.id);
        listing_cell(&listing, "%lld", (long long)task->trials);
        listing_cell(&listing, "%s", task->winner ? best.text : "-");
        add_task_cells(&listing, task);
    }
    listing_finish(&listing, "");
}

static void print_comparison(const struct kernel_report *report)
{
    struct strings headings = {0};
    strings_add(&headings, "WINNER OF");
    for (size_t to = 0; to < report->compared_count; to++) {
        strings_format(&headings, "ON %lld",
                       (long long)report->tasks[report->compared[to]].record.id);
    }
    strings_add(&headings, "SHAPE");
    strings_add(&headings, "DEVICE");
    struct listing listing = {.headings = (const char *const *)headings.items};
    for (size_t from = 0; from < report->compared_count; from++) {
        const struct kernel_report_task *task = &report->tasks[report->compared[from]];
        listing_cell(&listing, "task %lld", (long long)task->record.id);
        for (size_t to = 0; to < report->compared_count; to++) {
            listing_cell(&listing, "%s", transfer_text(&report->transfers[from][to]).text);
        }
        add_task_cells(&listing, task);
    }
    terminal_tint(stdout, TINT_BOLD, "%s: how each task's winner does on the others",
                  report->kernel);
    puts(" (~ is estimated from similar trials)");
    listing_finish(&listing, "");
    strings_clear(&headings);
}

static void separate(size_t *blocks)
{
    if ((*blocks)++ > 0) {
        putchar('\n');
    }
}

static void print_text(void *blocks, const struct kernel_report *report)
{
    if (report->task_count > MOST_IN_FULL) {
        separate(blocks);
        print_outline(report);
        return;
    }
    for (size_t i = 0; i < report->task_count; i++) {
        separate(blocks);
        study_print(report->kernel, &report->tasks[i]);
    }
    if (report->compared_count > 0) {
        separate(blocks);
        print_comparison(report);
    }
}

static void print_json(void *context, const struct kernel_report *report)
{
    (void)context;
    for (size_t i = 0; i < report->task_count; i++) {
        struct text line = {0};
        kernel_report_write_task(report, &report->tasks[i], &line);
        puts(line.data);
        text_clear(&line);
    }
    if (report->is_cut) {
        terminal_say(stderr, "%s: these are only the newest %d tasks\n", report->kernel,
                     KERNEL_REPORT_MOST_TASKS);
    }
}

static bool run(const struct arguments *args, struct error *err)
{
    bool as_json = arguments_has(args, "json");
    const struct kernel_report_request request = {.top = arguments_integer(args, "top", 5),
                                                  .most_full = as_json ? SIZE_MAX : MOST_IN_FULL};
    return kernel_reports_read(args, request, as_json ? print_json : print_text, &(size_t){0}, err);
}

static const struct option options[] = {
    OPTIONS_KERNEL_REPORT,
    {"top", OPTION_COUNT, "N", "how many of the best configurations to list (default: 5)"},
    OPTION_JSON,
    {0},
};

const struct command command_show = {
    .name = "show",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "[SPEC|NAME]...",
            .max_operands = SIZE_MAX,
            .summary = "Show what the trials found: convergence, knobs that matter, failures.",
            .details =
                "With no operand it covers every kernel. Stale tasks, and trials that are not\n"
                "valid in the present space, are left out. With no results, the exit status is 3.\n"
                "A gap is the distance behind the winner, and a lower bound for a slow trial. A\n"
                "spread is the median deviation of a trial's runs. A knob's importance is how\n"
                "much worse a model predicts the times once that knob is shuffled. A winner at\n"
                "a range's edge suggests a wider one. ~ marks a gap estimated from neighbours.",
            .example = "tune show sgemm.json",
            .options = options,
        },
    .run = run,
};
