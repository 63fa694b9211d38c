#include "cli/command.h"
#include "cli/cost.h"
#include "cli/listing.h"
#include "cli/stores/dossiers.h"
#include "cli/stores/study_text.h"
#include "cli/terminal.h"

enum {
    MOST_IN_FULL = DOSSIER_MOST_COMPARED,
    WIDEST_LABEL = 80,
};

static void add_task_cells(struct listing *listing, const struct dossier_task *task)
{
    listing_cell(listing, "%.*s%s", WIDEST_LABEL, *task->label ? task->label : "-",
                 strlen(task->label) > WIDEST_LABEL ? "..." : "");
    listing_cell(listing, "%s", task->device);
}

static void print_outline(const struct dossier *dossier)
{
    static const char *const headings[] = {"TASK", "TRIALS", "BEST", "SHAPE", "DEVICE", NULL};
    struct listing listing = {.headings = headings};
    terminal_tint(stdout, TINT_BOLD, "%s has %s%zu tasks", dossier->kernel,
                  dossier->is_cut ? "more than " : "", dossier->task_count);
    puts(". Choose with --task, --shape or --device.");
    for (size_t i = 0; i < dossier->task_count; i++) {
        const struct dossier_task *task = &dossier->tasks[i];
        const struct short_text best = cost_text(task->best, task->objective, task->maximize);
        listing_cell(&listing, "%lld", (long long)task->id);
        listing_cell(&listing, "%lld", (long long)task->trials);
        listing_cell(&listing, "%s", task->winner ? best.text : "-");
        add_task_cells(&listing, task);
    }
    listing_finish(&listing, "");
}

static void print_comparison(const struct dossier *dossier)
{
    struct strings headings = {0};
    strings_add(&headings, "WINNER OF");
    for (size_t to = 0; to < dossier->compared_count; to++) {
        strings_add_owned(&headings,
                          xformat("ON %lld", (long long)dossier->tasks[dossier->compared[to]].id));
    }
    strings_add(&headings, "SHAPE");
    strings_add(&headings, "DEVICE");
    struct listing listing = {.headings = (const char *const *)headings.items};
    for (size_t from = 0; from < dossier->compared_count; from++) {
        const struct dossier_task *task = &dossier->tasks[dossier->compared[from]];
        listing_cell(&listing, "task %lld", (long long)task->id);
        for (size_t to = 0; to < dossier->compared_count; to++) {
            listing_cell(&listing, "%s", transfer_text(&dossier->transfers[from][to]).text);
        }
        add_task_cells(&listing, task);
    }
    terminal_tint(stdout, TINT_BOLD, "%s: what one task's winner costs on another",
                  dossier->kernel);
    puts(" (~ is judged from trials one knob away)");
    listing_finish(&listing, "");
    strings_clear(&headings);
}

static void separate(size_t *blocks)
{
    if ((*blocks)++ > 0) {
        putchar('\n');
    }
}

static void print_text(void *blocks, const struct dossier *dossier)
{
    if (dossier->task_count > MOST_IN_FULL) {
        separate(blocks);
        print_outline(dossier);
        return;
    }
    for (size_t i = 0; i < dossier->task_count; i++) {
        separate(blocks);
        study_print(dossier->kernel, &dossier->tasks[i]);
    }
    if (dossier->compared_count > 0) {
        separate(blocks);
        print_comparison(dossier);
    }
}

static void print_json(void *context, const struct dossier *dossier)
{
    (void)context;
    for (size_t i = 0; i < dossier->task_count; i++) {
        struct text line = {0};
        dossier_write_task(dossier, &dossier->tasks[i], &line);
        puts(line.data);
        text_clear(&line);
    }
    if (dossier->is_cut) {
        terminal_say(stderr, "%s: these are only the newest %d tasks\n", dossier->kernel,
                     DOSSIER_MOST_TASKS);
    }
}

static bool run(const struct arguments *args, struct error *err)
{
    bool as_json = arguments_has(args, "json");
    const struct dossier_reader reader = {
        .top = arguments_integer(args, "top", 5),
        .most_full = as_json ? SIZE_MAX : MOST_IN_FULL,
        .take = as_json ? print_json : print_text,
        .context = &(size_t){0},
    };
    return dossiers_read(args, &reader, err);
}

static const struct option options[] = {
    OPTIONS_DOSSIER,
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
            .details = "With no operand it covers every kernel. Stale tasks, and trials that are "
                       "not valid in\nthe present space, are left out. With no results, the exit "
                       "status is 3.",
            .example = "tune show sgemm.json",
            .options = options,
        },
    .run = run,
};
