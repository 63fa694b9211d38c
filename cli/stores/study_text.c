#include "cli/stores/study_text.h"

#include <math.h>

#include "cli/listing.h"
#include "cli/progress.h"
#include "cli/stores/pareto_text.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "schema/records/cost.h"
#include "schema/records/shape.h"

enum {
    LINE_WIDTH = 48,
    BAR_WIDTH = 12,
    MOST_FAILURES = 8,
};

static void print_heading(const char *heading)
{
    putchar('\n');
    terminal_tint(stdout, TINT_BOLD, "%s\n", heading);
}

static void print_title(const char *kernel, const struct kernel_report_task *task)
{
    uint64_t counts[OUTCOME_STATUS_COUNT];
    for (size_t i = 0; i < OUTCOME_STATUS_COUNT; i++) {
        counts[i] = task->study->spending[i].trials;
    }
    char *shape = task->shared_shapes ? xformat("over %zu shapes", task->shared_shapes)
                                      : shape_json_text(task->record.shape);
    char *tally = progress_counts(counts);
    terminal_tint(stdout, TINT_BOLD, "%s%s%s", kernel, *shape ? " " : "", shape);
    terminal_say(stdout, " on %s\n  task %lld, ", task->record.device, (long long)task->record.id);
    if (task->record.origin) {
        terminal_say(stdout, "imported from %s, and not verified here\n", task->record.origin);
    } else {
        terminal_say(stdout, "%s%s%s\n", task->record.compiler, *task->record.compiler ? ", " : "",
                     standing_name(task->standing));
    }
    size_t trials = task->study->table.row_count;
    printf("  %zu trial%s%s%s", trials, trials == 1 ? "" : "s", *tally ? ": " : "", tally);
    if (task->study->invalid) {
        printf("; and %zu left out, as not valid in the present space", task->study->invalid);
    }
    putchar('\n');
    if (task->study->limits.count > 0) {
        char *limits = strings_join(&task->study->limits, ", ");
        terminal_say(stdout, "  limits: %s; %zu past them\n", limits, task->study->past_limits);
        free(limits);
    }
    free(tally);
    free(shape);
}

// A configuration may be too long for a listing's cell.
static void print_result(const struct kernel_report_task *task, uint32_t index, const char *note)
{
    const struct row *row = &task->study->table.rows[index];
    char *words = table_words(&task->study->table, index);
    char *cost = xformat("%s%s", row->status == OUTCOME_SLOW ? "≥ " : "",
                         cost_text(row->cost, task->record.objective).text);
    char *spread = !isnan(row->spread) ? xformat("± %.1f%% of %u", 100 * row->spread, row->runs)
                   : row->runs         ? xformat("%u run%s", row->runs, row->runs > 1 ? "s" : "")
                                       : xstrdup("");
    const struct short_text gap = gap_text(study_gap(task->study, row), row->status);
    const char *cells[] = {cost, spread, gap.text};
    const int widths[] = {
        task->record.objective.name ? (int)strlen(task->record.objective.name) + 14 : 9, 13, 8};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        int padding = widths[i] - (int)listing_width(cells[i]);
        terminal_say(stdout, "  %s%*s", cells[i], padding > 0 ? padding : 0, "");
    }
    terminal_tint(stdout, index == task->study->winner ? TINT_GOOD : TINT_NONE, "  %s", words);
    bool is_ahead =
        row->status == OUTCOME_OK && row->rank < task->study->table.rows[task->study->winner].rank;
    printf("%s%s\n",
           row->is_past_limits     ? "  (past a limit)"
           : is_ahead              ? "  (not audited)"
           : row->cost < row->rank ? "  (not timed again)"
                                   : "",
           note);
    free(spread);
    free(cost);
    free(words);
}

static void print_top(const struct kernel_report_task *task)
{
    const struct study *study = task->study;
    bool has_baseline = study->baseline != TABLE_NONE &&
                        outcome_has_time(study->table.rows[study->baseline].status);
    print_heading("Best configurations");
    for (size_t i = 0; i < study->top_count; i++) {
        print_result(task, study->top[i], study->top[i] == study->baseline ? "  (default)" : "");
        has_baseline = has_baseline && study->top[i] != study->baseline;
    }
    if (has_baseline) {
        print_result(task, study->baseline, "  (default)");
    }
    if (!task->audited && !task->record.origin) {
        puts("  The winner has not been audited. The next `tune run` does that.");
    }
    assumptions_print(task->assumptions);
}

// The best so far, from the first trial to the last. The logarithm shows late, small gains.
static void print_line(const struct kernel_report_task *task)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct convergence *convergence = &task->study->convergence;
    const struct table *table = &task->study->table;
    double first = table->rows[convergence->steps[0]].rank;
    double last = table->rows[convergence->steps[convergence->step_count - 1]].rank;
    double grain = fmin(first - last, fabs(last != 0 ? last : first)) / 20;
    size_t width = table->row_count < LINE_WIDTH ? table->row_count : LINE_WIDTH;
    terminal_say(stdout, "  %s ", cost_text(first, task->record.objective).text);
    for (size_t i = 0, steps = 0; i < width; i++) {
        size_t row = width > 1 ? i * (table->row_count - 1) / (width - 1) : 0;
        while (steps < convergence->step_count && convergence->steps[steps] <= row) {
            steps++;
        }
        double excess = steps ? table->rows[convergence->steps[steps - 1]].rank - last : 0;
        long height =
            excess > 0 ? lround(7 * log1p(excess / grain) / log1p((first - last) / grain)) : 0;
        fputs(steps ? blocks[task->record.objective.maximize ? 7 - height : height] : "·", stdout);
    }
    terminal_say(stdout, " %s\n", cost_text(last, task->record.objective).text);
}

static void print_convergence(const struct kernel_report_task *task)
{
    char *verdict = study_verdict_text(task->study);
    print_heading("Convergence");
    if (task->study->convergence.step_count > 0) {
        print_line(task);
    }
    printf("  %s\n", verdict);
    free(verdict);
}

static void add_knob(struct listing *listing, const struct study *study,
                     const struct knob_finding *knob)
{
    const struct table_column *column = &study->table.columns[knob->column];
    struct text share = {0};
    struct text values = {0};
    text_format(&share, study_importance_caveat(study) ? "-" : "%3.0f%% ", 100 * knob->importance);
    for (long i = lround(BAR_WIDTH * knob->importance); i > 0; i--) {
        text_add(&share, "█");
    }
    for (size_t i = 0; i < knob->best_count; i++) {
        const struct row *row = &study->table.rows[knob->best_rows[i]];
        const struct short_text gap = gap_text(study_gap(study, row), row->status);
        uint32_t value = table_cells(&study->table, knob->best_rows[i])[knob->column];
        text_format(&values, i && *gap.text ? "%s%s (%s)" : "%s%s", i ? "   " : "",
                    column->values[value].word, gap.text);
    }
    listing_cell(listing, "  %s", column->name);
    listing_cell(listing, "%s", share.data);
    listing_cell(listing, "%s", values.data);
    text_clear(&values);
    text_clear(&share);
}

static void print_knobs(const struct study *study)
{
    static const char *const headings[] = {"  KNOB", "IMPORTANCE", "BEST VALUES", NULL};
    struct listing listing = {.headings = headings};
    const char *caveat = study_importance_caveat(study);
    print_heading("Knobs");
    size_t count = study->table.column_count;
    for (size_t i = 0; i < count && i < SPACE_MANY_KNOBS; i++) {
        add_knob(&listing, study, &study->knobs[i]);
    }
    listing_finish(&listing, "");
    if (count > SPACE_MANY_KNOBS) {
        printf("  `tune report` has the other %zu.\n", count - SPACE_MANY_KNOBS);
    }
    if (caveat) {
        printf("  %s\n", caveat);
    } else {
        printf("  Together they explain %.0f%% of the variation.\n", 100 * study->explained);
    }
    for (size_t i = 0; i < study->edge_count; i++) {
        char *text = study_edge_text(study, &study->edges[i]);
        terminal_tint(stdout, study->edges[i].can_widen ? TINT_BAD : TINT_DIM, "  %s\n", text);
        free(text);
    }
}

static void print_failures(const struct study *study)
{
    print_heading("Failures");
    for (size_t i = 0; i < study->failures.count && i < MOST_FAILURES; i++) {
        const struct failure *failure = &study->failures.items[i];
        char *example = table_words(&study->table, failure->example);
        char *shared = strings_join(&failure->shared, " ");
        terminal_tint(stdout, TINT_BAD, "  %zu %s", failure->count,
                      outcome_status_name(failure->status));
        terminal_say(stdout, "%s%s: %s\n      for example %s\n", *shared ? ", all with " : "",
                     shared, failure->cause, example);
        free(shared);
        free(example);
    }
    if (study->failures.count > MOST_FAILURES) {
        printf("  `tune report` has %zu more causes.\n", study->failures.count - MOST_FAILURES);
    }
}

static void add_time(struct listing *listing, double ms, double total_ms)
{
    const struct short_text time = ms < 1e5 ? duration_text(ms * 1e6) : span_text(ms / 1000);
    listing_cell(listing, ms > 0 ? "%s (%.0f%%)" : "-", time.text, 100 * ms / total_ms);
}

// Imported results may not say.
static void print_spending(const struct study *study)
{
    static const char *const headings[] = {"  STATUS", "TRIALS", "BUILDING", "MEASURING", NULL};
    struct listing listing = {.headings = headings};
    double total_ms = 0;
    for (size_t i = 0; i < OUTCOME_STATUS_COUNT; i++) {
        total_ms += study->spending[i].build_ms + study->spending[i].measure_ms;
    }
    if (total_ms <= 0) {
        return;
    }
    print_heading("Where the time went");
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        const struct spending *spending = &study->spending[status];
        if (spending->trials > 0) {
            listing_cell(&listing, "  %s", outcome_status_name(status));
            listing_cell(&listing, "%zu", spending->trials);
            add_time(&listing, spending->build_ms, total_ms);
            add_time(&listing, spending->measure_ms, total_ms);
        }
    }
    listing_finish(&listing, "");
}

void study_print(const char *kernel, const struct kernel_report_task *task)
{
    const struct study *study = task->study;
    print_title(kernel, task);
    if (study->top_count > 0) {
        print_top(task);
    }
    if (study->fronts.is_wanted && study->fronts.count > 0) {
        pareto_print(study, &study->fronts.items[0]);
    }
    print_convergence(task);
    if (study->top_count > 0 && study->table.column_count > 0) {
        print_knobs(study);
    }
    if (study->failures.count > 0) {
        print_failures(study);
    }
    print_spending(study);
}
