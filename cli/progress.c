#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "base/clock.h"
#include "cli/terminal.h"
#include "client/client.h"
#include "schema/records/cost.h"

enum {
    BAR_WIDTH = 24,
    MOST_TASKS_DRAWN = 8,
    PLAIN_EVERY_MS = 5000,
    PATIENCE_MS = 900, // A shorter wait is not worth a word.
};

struct short_text progress_best(const struct task_status *task)
{
    return cost_text(task->best_cost, task->objective);
}

char *progress_counts(const uint64_t *counts)
{
    struct text text = {0};
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        if (counts[status]) {
            text_format(&text, "%s%" PRIu64 " %s", text.length ? ", " : "", counts[status],
                        outcome_status_name(status));
        }
    }
    return text_take(&text);
}

struct progress_display progress_begin(bool quiet)
{
    return (struct progress_display){
        .live = !quiet && terminal_is_live(stderr), .quiet = quiet, .printed_at = clock_now_ms()};
}

static void erase(struct progress_display *display)
{
    if (display->lines > 0) {
        fprintf(stderr, "\r\x1b[%zuA\x1b[J", display->lines);
    }
    display->lines = 0;
}

void progress_say(struct progress_display *display, const char *format, ...)
{
    char line[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    erase(display);
    terminal_say(stderr, "%s\n", line);
}

struct totals {
    uint64_t counts[OUTCOME_STATUS_COUNT];
    uint64_t trials;
    double fraction; // Of the nearest limit. Negative if the job has none in sight.
};

static struct totals add_up(const struct job_status *job)
{
    struct totals totals = {.fraction = -1};
    double planned = 0;
    for (size_t i = 0; i < job->task_count; i++) {
        const struct task_status *task = &job->tasks[i];
        for (size_t status = 0; status < OUTCOME_STATUS_COUNT; status++) {
            totals.counts[status] += task->counts[status];
        }
        planned += job->trials ? fmin((double)job->trials, task->space_size) : task->space_size;
    }
    totals.trials = outcome_counts_total(totals.counts);
    planned = job->total_trials ? fmin(planned, (double)job->total_trials) : planned;
    if (planned > 0 && (job->trials || job->total_trials || planned <= 200)) {
        totals.fraction = (double)totals.trials / planned;
    }
    if (job->time_s > 0) {
        totals.fraction = fmax(totals.fraction, job->elapsed_s / job->time_s);
    }
    return totals;
}

// Prints part of a line, of which `*room` columns are left. A line that is cut ends with an
// ellipsis.
static void draw_part(size_t *room, enum tint tint, const char *text)
{
    const char *end = text;
    bool is_open = *room > 0;
    for (; *end && *room > 1; (*room)--) {
        do {
            end++;
        } while ((*end & 0xc0) == 0x80);
    }
    *room = *end ? 0 : *room;
    terminal_tint(stderr, tint, "%.*s%s", (int)(end - text), text, *end && is_open ? "…" : "");
}

// With no end in sight, a block goes back and forth.
static void draw_bar(size_t *room, double fraction, double elapsed_s)
{
    int width = *room >= 3 * BAR_WIDTH ? BAR_WIDTH : BAR_WIDTH / 2;
    int start = fraction < 0 ? abs((int)(elapsed_s * 8) % (2 * (width - 4)) - (width - 4)) : 0;
    int end = fraction < 0 ? start + 4 : (int)(fmin(fraction, 1) * width);
    for (int i = 0; i < width; i++) {
        bool filled = i >= start && i < end;
        draw_part(room, filled ? TINT_GOOD : TINT_DIM, filled ? "━" : "─");
    }
}

static void draw_totals(const struct job_status *job)
{
    const struct totals totals = add_up(job);
    char *trials = xformat(" %" PRIu64 " trials in %.0f s  ", totals.trials, job->elapsed_s);
    char *counts = progress_counts(totals.counts);
    size_t room = terminal_width(stderr);
    draw_bar(&room, totals.fraction, job->elapsed_s);
    draw_part(&room, TINT_NONE, trials);
    draw_part(&room, TINT_DIM, counts);
    fputc('\n', stderr);
    free(counts);
    free(trials);
}

static void draw_task(const struct task_status *task, const struct job_status *job)
{
    char *title = task_title(task, job);
    size_t room = terminal_width(stderr);
    draw_part(&room, TINT_NONE, title);
    draw_part(&room, TINT_NONE, ": ");
    if (task->best_config) {
        draw_part(&room, TINT_GOOD, progress_best(task).text);
        draw_part(&room, TINT_NONE, "  ");
        draw_part(&room, TINT_NONE, task->best_config);
    } else {
        draw_part(&room, TINT_DIM, task->error ? "failed" : "no result yet");
    }
    fputc('\n', stderr);
    free(title);
}

static void draw(struct progress_display *display, const struct job_status *job)
{
    erase(display);
    fputs("\x1b[?7l", stderr); // Lines are counted, so not even wide characters may wrap one.
    draw_totals(job);
    for (display->lines = 1; display->lines <= job->task_count; display->lines++) {
        if (display->lines > MOST_TASKS_DRAWN) {
            terminal_say(stderr, "and %zu more\n", job->task_count - MOST_TASKS_DRAWN);
            display->lines++;
            break;
        }
        draw_task(&job->tasks[display->lines - 1], job);
    }
    fputs("\x1b[?7h", stderr);
}

static void print_totals(struct progress_display *display, const struct job_status *job)
{
    const struct totals totals = add_up(job);
    if (totals.trials > 0 && totals.trials != display->printed_trials &&
        clock_now_ms() - display->printed_at >= PLAIN_EVERY_MS) {
        char *counts = progress_counts(totals.counts);
        progress_say(display, "%6.1f s  %" PRIu64 " trials: %s", job->elapsed_s, totals.trials,
                     counts);
        display->printed_at = clock_now_ms();
        display->printed_trials = totals.trials;
        free(counts);
    }
}

// Each new best gets a lasting line, on a terminal too while there is one task.
static void print_gains(struct progress_display *display, const struct job_status *job)
{
    for (size_t i = 0; i < job->task_count; i++) {
        const struct task_status *task = &job->tasks[i];
        if (i == display->task_count) {
            ARRAY_PUSH(display->printed_best, display->task_count)->cost = INFINITY;
        }
        struct printed_best *printed = &display->printed_best[i];
        if (task->counts[OUTCOME_WRONG] > printed->failures &&
            (!task->best_config || task->best_cost > printed->cost)) {
            printed->cost = INFINITY; // That one has failed since.
        }
        printed->cost = printed->task == task->id ? printed->cost : INFINITY;
        printed->task = task->id;
        printed->failures = task->counts[OUTCOME_WRONG];
        if (task->best_config && task->best_cost < printed->cost) {
            char *title = task_title(task, job);
            progress_say(display, "%6.1f s  trial %" PRIu64 "  %s%s%s  %s", job->elapsed_s,
                         outcome_counts_total(task->counts), job->task_count > 1 ? title : "",
                         job->task_count > 1 ? "  " : "", progress_best(task).text,
                         task->best_config);
            printed->cost = task->best_cost;
            free(title);
        }
    }
}

static void print_waiting(struct progress_display *display, const char *reason)
{
    if (!reason || !display->waiting_for || strcmp(reason, display->waiting_for) != 0) {
        xstrset(&display->waiting_for, reason);
        display->waiting_since = clock_now_ms();
        display->waiting_said = false;
    }
    if (reason && !display->waiting_said &&
        clock_now_ms() - display->waiting_since >= PATIENCE_MS) {
        progress_say(display, "waiting for %s", reason);
        display->waiting_said = true;
    }
}

void progress_show(struct progress_display *display, const struct job_status *job)
{
    print_waiting(display, job->waiting_for);
    if (display->quiet) {
        return;
    }
    if (!display->live || job->task_count == 1) {
        print_gains(display, job);
    }
    if (display->live) {
        draw(display, job);
    } else {
        print_totals(display, job);
    }
}

void progress_print_json(const struct job_status *job)
{
    const struct totals totals = add_up(job);
    const struct task_status *task = job->task_count == 1 ? &job->tasks[0] : NULL;
    struct text line = {0};
    json_open(&line, NULL, '{');
    json_put_number(&line, "elapsed_s", job->elapsed_s);
    json_put_integer(&line, "trials", (int64_t)totals.trials);
    json_put_number(&line, "fraction", totals.fraction < 0 ? NAN : fmin(totals.fraction, 1));
    json_put_text(&line, "best", task && task->best_config ? progress_best(task).text : NULL);
    json_put_text(&line, "config", task ? task->best_config : NULL);
    json_put_text(&line, "waiting_for", job->waiting_for);
    json_close(&line, '}');
    fprintf(stderr, "%s\n", line.data);
    text_clear(&line);
}

void progress_end(struct progress_display *display)
{
    erase(display);
    free(display->printed_best);
    free(display->waiting_for);
}
