#include "cli/stores/pareto_text.h"

#include "cli/listing.h"
#include "cli/terminal.h"

enum {
    PLOT_WIDTH = 56,
    PLOT_HEIGHT = 12,
    MOST_LISTED = 16,
    LABEL_WIDTH = 11,
};

// A later one hides an earlier one in the same place.
enum mark {
    MARK_NONE,
    MARK_TRIAL,
    MARK_PAST_LIMITS,
    MARK_FRONT,
    MARK_WINNER,
};

static const char *const marks[] = {" ", "·", "○", "●", "★"};

// It spans the front. Trials beyond that are worse on both metrics.
struct scale {
    const char *name;
    double low;
    double high;
};

static struct scale scale_of(const struct table *table, const struct pareto_front *front,
                             const char *name)
{
    struct scale scale = {name, INFINITY, -INFINITY};
    for (size_t i = 0; i < front->count; i++) {
        scale.low = fmin(scale.low, table_metric(table, front->rows[i], name));
        scale.high = fmax(scale.high, table_metric(table, front->rows[i], name));
    }
    return scale;
}

// Negative if the row lies outside. A wide range is logarithmic.
static long place(const struct scale *scale, const struct table *table, size_t row, int size)
{
    double value = table_metric(table, row, scale->name);
    double fraction = scale->low > 0 && scale->high > 8 * scale->low
                          ? log(value / scale->low) / log(scale->high / scale->low)
                          : (value - scale->low) / (scale->high - scale->low);
    return fraction >= 0 && fraction <= 1 ? lround(fraction * (size - 1)) : -1;
}

static enum mark mark_of(const struct study *study, const struct pareto_front *front, uint32_t row)
{
    bool is_on_front = false;
    for (size_t i = 0; i < front->count; i++) {
        is_on_front |= front->rows[i] == row;
    }
    return row == study->winner                    ? MARK_WINNER
           : !is_on_front                          ? MARK_TRIAL
           : study->table.rows[row].is_past_limits ? MARK_PAST_LIMITS
                                                   : MARK_FRONT;
}

static void print_label(const char *label)
{
    terminal_say(stdout, "  %*s%s ", LABEL_WIDTH - (int)listing_width(label), "", label);
}

static void print_plot(const struct study *study, const struct pareto_front *front)
{
    const struct table *table = &study->table;
    const struct scale across = scale_of(table, front, front->across.name);
    const struct scale down = scale_of(table, front, front->down.name);
    enum mark cells[PLOT_HEIGHT][PLOT_WIDTH] = {0};
    for (uint32_t row = 0; row < table->row_count; row++) {
        long x = place(&across, table, row, PLOT_WIDTH);
        long y = place(&down, table, row, PLOT_HEIGHT);
        if (table->rows[row].status == OUTCOME_OK && x >= 0 && y >= 0) {
            enum mark mark = mark_of(study, front, row);
            cells[y][x] = mark > cells[y][x] ? mark : cells[y][x];
        }
    }
    for (int y = PLOT_HEIGHT - 1; y >= 0; y--) {
        const struct short_text end = pareto_value_text(front->down, y ? down.high : down.low);
        print_label(y % (PLOT_HEIGHT - 1) == 0 ? end.text : "");
        fputs("│", stdout);
        int width = PLOT_WIDTH;
        while (width > 0 && cells[y][width - 1] == MARK_NONE) {
            width--;
        }
        for (int x = 0; x < width; x++) {
            terminal_tint(stdout, cells[y][x] > MARK_PAST_LIMITS ? TINT_GOOD : TINT_NONE, "%s",
                          marks[cells[y][x]]);
        }
        putchar('\n');
    }
    print_label("");
    terminal_say(stdout, " %-*s%*s\n", PLOT_WIDTH / 2,
                 pareto_value_text(front->across, across.low).text, PLOT_WIDTH / 2,
                 pareto_value_text(front->across, across.high).text);
}

// A long front is thinned evenly, but for its ends and the winner.
static void print_list(const struct study *study, const struct pareto_front *front)
{
    const struct table *table = &study->table;
    char *across = xformat("    %s", front->across.name);
    const char *const headings[] = {across, front->down.name, "", NULL};
    struct listing listing = {.headings = headings};
    size_t step = (front->count + MOST_LISTED - 1) / MOST_LISTED;
    for (size_t i = 0; i < front->count; i++) {
        uint32_t row = front->rows[i];
        if (i % step == 0 || i + 1 == front->count || row == study->winner) {
            char *words = table_words(table, row);
            listing_cell(
                &listing, "  %s %s", marks[mark_of(study, front, row)],
                pareto_value_text(front->across, table_metric(table, row, front->across.name))
                    .text);
            listing_cell(
                &listing, "%s",
                pareto_value_text(front->down, table_metric(table, row, front->down.name)).text);
            listing_cell(&listing, "%s", words);
            free(words);
        }
    }
    listing_finish(&listing, "");
    if (step > 1) {
        printf("  The front has %zu trials: `tune report` lists them all.\n", front->count);
    }
    free(across);
}

void pareto_print(const struct study *study, const struct pareto_front *front)
{
    putchar('\n');
    terminal_tint(stdout, TINT_BOLD, "Pareto front of %s against %s", front->down.name,
                  front->across.name);
    printf(" (★ the winner%s)\n", study->past_limits ? ", ○ past a limit" : "");
    if (front->count > 1) {
        print_plot(study, front);
    }
    print_list(study, front);
}
