#include "cli/summary.h"

#include <inttypes.h>

#include "cli/progress.h"
#include "cli/result_json.h"
#include "cli/run_output.h"
#include "cli/stores/source.h"
#include "cli/terminal.h"
#include "schema/records/cost.h"
#include "space/spec/schedule.h"

static const double LEAST_GAIN = 1.01; // A smaller one is noise.

static void print_lines(const char *label, const char *text)
{
    struct strings lines = strings_of_lines(text);
    for (size_t i = 0; i < lines.count; i++) {
        terminal_say(stdout, "  %-9s %s\n", i == 0 ? label : "", lines.items[i]);
    }
    strings_clear(&lines);
}

void assumptions_print(const char *assumptions)
{
    print_lines("assumes", assumptions);
}

void metrics_print(const struct outcome *outcome, const struct spec *spec)
{
    const char *objective = spec_objective(spec).name;
    char *metrics = metrics_text(outcome->metrics, objective);
    bool shows_time = objective && (!spec->command || spec_has_trade_offs(spec));
    if (*metrics || shows_time) {
        terminal_say(stdout, "  metrics   %s%s%s%s\n", metrics, *metrics && shows_time ? ", " : "",
                     shows_time ? "time " : "",
                     shows_time ? duration_text(outcome->time_ns).text : "");
    }
    free(metrics);
}

static void print_limits(const struct task_result *task)
{
    const struct metric_limits limits = task_result_limits(task);
    size_t past = 0;
    for (size_t i = 0; i < task->trial_count; i++) {
        const struct outcome *outcome = &task->trials[i].outcome;
        past += outcome->status == OUTCOME_OK && !limits_admit(limits, outcome);
    }
    if (limits_exist(limits)) {
        char *list = strings_join(limits.texts, ", ");
        terminal_say(stdout, "  limits    %s: %zu ok %s\n", list, past,
                     past == 1 ? "trial is past them" : "trials are past them");
        free(list);
    }
}

static void print_gain(const struct task_result *task)
{
    const struct objective objective = task->status->objective;
    if (task->baseline == task->winner) {
        printf("  %-9s none: the default is the winner\n", objective.name ? "gain" : "speed-up");
        return;
    }
    if (!task->baseline || !outcome_has_time(task->baseline->outcome.status)) {
        return;
    }
    const struct outcome *baseline = &task->baseline->outcome;
    const struct short_text cost = cost_text(outcome_cost(baseline, objective), objective);
    char *broken = limits_broken(task_result_limits(task), baseline);
    if (objective.name || broken) {
        terminal_say(stdout, "  default   %s%s%s\n", cost.text, broken ? ", and breaks " : "",
                     broken ? broken : "");
        free(broken);
    } else if (baseline->time_ns < 0.95 * task->winner->outcome.time_ns) {
        printf("  speed-up  unknown: the default (%s) was timed while the machine was less busy\n",
               cost.text);
    } else {
        printf("  speed-up  %s%.2fx over the default (%s)\n",
               baseline->status == OUTCOME_SLOW ? "at least " : "",
               baseline->time_ns / task->winner->outcome.time_ns, cost.text);
    }
}

static void print_reordering(const struct task_result *task)
{
    struct analysis analysis;
    struct shape shape = {0};
    shape_from_json(&shape, task->status->shape, &(struct error){0});
    schedule_find(task->spec, &shape, &analysis);
    if (analysis.reorders && task->winner != task->baseline) {
        print_lines("rounding", "it may reorder sums or vectorise maths functions, within the "
                                "tolerance;\n\"reorder_sums\": false in a spec forbids that");
    }
    shape_clear(&shape);
}

static void print_winner(const struct task_result *task)
{
    const struct objective objective = task->status->objective;
    const struct outcome *best = &task->winner->outcome;
    char *words = task_result_words(task, task->winner);
    terminal_say(stdout, "  winner    ");
    terminal_tint(stdout, TINT_BOLD, "%s", words);
    terminal_say(stdout, "\n  %-9s ",
                 !objective.name      ? "time"
                 : objective.maximize ? "highest"
                                      : "lowest");
    terminal_tint(stdout, TINT_GOOD, "%s",
                  cost_text(outcome_cost(best, objective), objective).text);
    puts(cost_details(best, objective.name ? 0 : task->flops).text);
    metrics_print(best, task->spec);
    print_gain(task);
    print_reordering(task);
    assumptions_print(task->assumptions);
    free(words);
}

static void print_first_failure(const struct task_result *task, enum outcome_status status)
{
    for (size_t i = 0; i < task->trial_count; i++) {
        const struct task_trial *trial = &task->trials[i];
        if (trial->outcome.status == status && !trial->audited) {
            char *words = task_result_words(task, trial);
            char *cause = outcome_cause(status, trial->outcome.message);
            terminal_tint(stdout, TINT_BAD, "  %-9s", outcome_status_name(status));
            terminal_say(stdout, " first at %s: %s\n", words, cause);
            free(cause);
            free(words);
            return;
        }
    }
}

static void print_rejected(const struct task_result *task)
{
    const struct outcome *outcome = &task->rejected->outcome;
    char *words = task_result_words(task, task->rejected);
    terminal_tint(stdout, TINT_BAD, "  %-9s", "rejected");
    terminal_say(stdout, " %s (%s) failed the audit:\n", words,
                 cost_text(outcome->samples[0], task->status->objective).text);
    print_lines("", outcome->message);
    if (task->rejected_gain >= LEAST_GAIN) {
        printf("  %-9s Allowing it would gain %.2fx over the winner\n", "", task->rejected_gain);
    } else if (task->rejected_gain > 0) {
        printf("  %-9s Allowing it would gain nothing over the winner\n", "");
    }
    free(words);
}

static void print_trials(const struct task_result *task)
{
    const struct task_status *status = task->status;
    char *counts = progress_counts(status->counts);
    printf("  trials    %" PRIu64 " of %.6g%s%s", outcome_counts_total(status->counts),
           status->space_size, *counts ? ": " : "", counts);
    if (status->resumed) {
        printf(" (%" PRIu64 " from before)", status->resumed);
    }
    putchar('\n');
    for (enum outcome_status kind = 0; kind < OUTCOME_STATUS_COUNT; kind++) {
        if (!outcome_has_time(kind)) {
            print_first_failure(task, kind);
        }
    }
    if (task->rejected) {
        print_rejected(task);
    }
    free(counts);
}

static void print_task(const struct task_result *task)
{
    const struct task_status *status = task->status;
    char *title = task_title(status, NULL);
    terminal_tint(stdout, TINT_BOLD, "%s", title);
    terminal_say(stdout, " on %s\n", status->device);
    if (task->winner) {
        print_winner(task);
    } else if (task->unaudited) {
        char *words = task_result_words(task, task->unaudited);
        terminal_say(stdout, "  unaudited %s is the best so far; the same command audits it\n",
                     words);
        free(words);
    }
    print_trials(task);
    print_limits(task);
    terminal_say(stdout, "  stopped   %s\n",
                 status->stop_reason ? status->stop_reason : "cancelled");
    free(title);
}

static void suggest_lookup(const struct arguments *args, const struct spec *spec,
                           const struct task_status *task, bool is_written)
{
    struct strings words = {0};
    strings_add_all(&words, &spec->operands);
    if (arguments_has(args, "shape") || (spec->shape_count > 1 && !spec->shares_winner)) {
        strings_add(&words, "--shape");
        strings_add_owned(&words, shape_json_text(task->shape));
    }
    if (arguments_has(args, "join")) {
        strings_add(&words, "--device");
        strings_add(&words, task->device);
    }
    char *line = strings_command_line(&words);
    char *source = source_option(args);
    fflush(stdout);
    if (!is_written && (spec->is_derived || spec_path_is_source(spec->path))) {
        terminal_say(stderr,
                     "\nTo write the winner as C:\n  tune emit %s%s --source --output %s.tuned.c\n",
                     line, source, spec->entry);
    } else if (!is_written) {
        terminal_say(stderr, "\nTo use the winner in %s:\n  tune best %s%s %s\n",
                     spec->command ? "a script" : "your compiler", line, source,
                     spec->command ? "--json" : "--cflags");
    }
    terminal_say(stderr, "To see which knobs mattered:\n  tune show %s%s\n", line, source);
    free(source);
    free(line);
    strings_clear(&words);
}

// A source that was tuned on one shape and device has one winner, which becomes a file.
static bool has_output(const struct job_results *results, const struct task_result *task)
{
    size_t count = 0;
    for (size_t i = 0; spec_path_is_source(task->spec->path) && i < results->count; i++) {
        count += results->tasks[i].spec == task->spec;
    }
    return count == 1 && task->winner && !task->stored_spec;
}

bool summary_follow(const struct arguments *args, struct console *console,
                    const struct submission *submission, int64_t job, struct error *err)
{
    struct job_status status;
    struct job_results results = {0};
    bool ok = client_follow(console->client, job, &status, err) &&
              client_results(console->client, submission, &status, &results, err);
    client_free(console->client);
    console->client = NULL;
    bool as_json = arguments_has(args, "json");
    for (size_t i = 0; ok && i < results.count; i++) {
        (as_json ? result_json_print : print_task)(&results.tasks[i]);
    }
    for (size_t i = 0; ok && i < results.count; i++) {
        ok = !has_output(&results, &results.tasks[i]) ||
             run_output_write(args, &results.tasks[i], err);
    }
    const struct task_result *first = ok && results.count > 0 ? &results.tasks[0] : NULL;
    if (first && submission && !as_json && first->status->best_config && !first->status->error) {
        suggest_lookup(args, first->spec, first->status, has_output(&results, first));
    }
    ok = ok && job_succeeded(&status, err);
    job_results_clear(&results);
    job_status_clear(&status);
    return ok;
}
