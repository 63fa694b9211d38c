#include "cli/summary_task.h"

#include <inttypes.h>

#include "cli/progress.h"
#include "cli/result_json.h"
#include "cli/summary_audit.h"
#include "cli/terminal.h"
#include "client/client.h"
#include "results/lookup/lookup.h"
#include "schema/records/cost.h"

// What the store holds on one task, as far as it is valid in the present space.
struct digested {
    const struct spec *spec; // The submitted one, else `stored_spec`.
    struct spec *stored_spec;
    struct space *space;
    uint32_t *config;
    char *description; // Of its device.
    char *default_config;
    double flops;
    bool doubted;
    const char *terms; // Of its audits.
    char *winner;
    char *assumptions;
    char *unaudited; // The best trial, unless it is the winner.
    struct rejected_trial rejected;
    struct outcome best;
    double best_cost;
    enum outcome_status baseline_status;
    double baseline_cost;
    bool has_baseline;
    char *failures[OUTCOME_STATUS_COUNT]; // The first of each kind.
    struct result_json *json;
};

static char *words_of(const struct digested *task, const char *json)
{
    space_config_parse(task->space, json, task->config);
    return space_config_line(task->space, task->config);
}

static bool read_task(void *context, const struct task_record *record)
{
    struct digested *task = context;
    task->default_config = xstrdup(record->default_config);
    task->description = xstrdup(record->device_json);
    task->stored_spec = task->spec ? NULL : lookup_stored_spec(record->spec, record->kernel);
    task->spec = task->spec ? task->spec : task->stored_spec;
    task->flops = record->flops;
    task->doubted = record->doubted;
    return false;
}

static bool read_winner(void *context, const struct trial_record *trial)
{
    struct digested *task = context;
    if (task->doubted || !space_allows_json(task->space, trial->config, task->config)) {
        return true;
    }
    if (trial_is_audited(trial, task->terms)) {
        task->winner = xstrdup(trial->config);
        task->assumptions = xstrdup(trial->assumptions);
        task->best = outcome_copy(&trial->outcome);
        task->best_cost = trial->cost;
    } else if (!task->unaudited) {
        task->unaudited = xstrdup(trial->config);
    }
    return !task->winner;
}

static bool read_trial(void *context, const struct trial_record *trial)
{
    struct digested *task = context;
    const struct outcome *outcome = &trial->outcome;
    if (!space_allows_json(task->space, trial->config, task->config)) {
        return true;
    }
    rejected_trial_offer(&task->rejected, trial, task->terms);
    if (task->json) {
        result_json_trial(task->json, trial->config, outcome);
    } else if (!outcome_has_time(outcome->status) && !trial->audit &&
               !task->failures[outcome->status]) {
        char *words = words_of(task, trial->config);
        char *cause = outcome_cause(outcome->status, outcome->message);
        task->failures[outcome->status] = xformat("%s: %s", words, cause);
        free(cause);
        free(words);
    }
    if (task->default_config && strcmp(trial->config, task->default_config) == 0) {
        task->baseline_status = outcome->status;
        task->baseline_cost = trial->cost;
        task->has_baseline = outcome_has_time(outcome->status);
    }
    return true;
}

static void print_gain(const struct digested *task, const struct task_status *status)
{
    const struct short_text baseline = cost_text(task->baseline_cost, status->objective);
    if (task->default_config && strcmp(task->winner, task->default_config) == 0) {
        printf("  %-9s none: the default is the winner\n",
               status->objective.name ? "gain" : "speed-up");
    } else if (task->has_baseline && status->objective.name) {
        terminal_say(stdout, "  default   %s\n", baseline.text);
    } else if (task->has_baseline && task->baseline_cost < 0.95 * task->best_cost) {
        printf("  speed-up  unknown: the default (%s) was timed while the machine was quicker\n",
               baseline.text);
    } else if (task->has_baseline) {
        printf("  speed-up  %s%.2fx over the default (%s)\n",
               task->baseline_status == OUTCOME_SLOW ? "at least " : "",
               task->baseline_cost / task->best_cost, baseline.text);
    }
}

static void print_winner(const struct digested *task, const struct task_status *status)
{
    char *words = words_of(task, task->winner);
    terminal_say(stdout, "  winner    ");
    terminal_tint(stdout, TINT_BOLD, "%s", words);
    terminal_say(stdout, "\n  %-9s ",
                 !status->objective.name      ? "time"
                 : status->objective.maximize ? "highest"
                                              : "lowest");
    terminal_tint(stdout, TINT_GOOD, "%s", cost_text(task->best_cost, status->objective).text);
    puts(cost_details(&task->best, status->objective.name ? 0 : task->flops).text);
    print_gain(task, status);
    assumptions_print(task->assumptions);
    free(words);
}

static void print_failures(const struct digested *task)
{
    for (enum outcome_status kind = 0; kind < OUTCOME_STATUS_COUNT; kind++) {
        if (task->failures[kind]) {
            terminal_tint(stdout, TINT_BAD, "  %-9s", outcome_status_name(kind));
            terminal_say(stdout, " first at %s\n", task->failures[kind]);
        }
    }
    if (task->rejected.config) {
        char *words = words_of(task, task->rejected.config);
        rejected_trial_print(&task->rejected, words, task->best_cost);
        free(words);
    }
}

static void print_text(const struct digested *task, const struct task_status *status)
{
    char *title = task_title(status, NULL);
    char *counts = progress_counts(status->counts);
    terminal_tint(stdout, TINT_BOLD, "%s", title);
    terminal_say(stdout, " on %s\n", status->device);
    if (task->winner) {
        print_winner(task, status);
    } else if (task->unaudited) {
        char *words = words_of(task, task->unaudited);
        terminal_say(stdout, "  unaudited %s is the best so far; the same command audits it\n",
                     words);
        free(words);
    }
    printf("  trials    %" PRIu64 " of %.6g%s%s", outcome_counts_total(status->counts),
           status->space_size, *counts ? ": " : "", counts);
    if (status->resumed) {
        printf(" (%" PRIu64 " from before)", status->resumed);
    }
    putchar('\n');
    print_failures(task);
    terminal_say(stdout, "  stopped   %s\n",
                 status->stop_reason ? status->stop_reason : "cancelled");
    free(counts);
    free(title);
}

static bool print_json(struct store *store, struct digested *task, const struct task_status *status,
                       struct error *err)
{
    char *assumptions = *task->terms ? assumptions_json(task->assumptions) : NULL;
    struct result_json json = {stdout, status->objective, .assumptions = assumptions};
    result_json_begin(&json, status->kernel, status->device, status->shape, task->winner,
                      task->best_cost);
    task->json = &json;
    bool ok = store_each_trial(store, status->id, TRIALS_BY_ARRIVAL, read_trial, task, err);
    task->json = NULL;
    char *rejected =
        task->rejected.config ? rejected_trial_json(&task->rejected, task->best_cost) : NULL;
    json.rejected = rejected;
    result_json_end(&json, status->stop_reason);
    free(rejected);
    free(assumptions);
    return ok;
}

static bool print_task(struct store *store, struct digested *task, const struct task_status *status,
                       bool as_json, struct error *err)
{
    if (!store_each_winner_first(store, status->id, task->terms, read_winner, task, err)) {
        return false;
    }
    if (as_json) {
        return print_json(store, task, status, err);
    }
    bool ok = store_each_trial(store, status->id, TRIALS_BY_ARRIVAL, read_trial, task, err);
    print_text(task, status);
    return ok;
}

bool summarize_task(struct store *store, const struct spec *spec, const struct task_status *status,
                    bool as_json, struct error *err)
{
    struct shape shape = {0};
    struct digested task = {.spec = spec, .terms = status->audit_terms ? status->audit_terms : ""};
    bool ok =
        shape_from_json(&shape, status->shape, err) &&
        store_each_task(store, &(struct task_filter){.id = status->id}, read_task, &task, err) &&
        (task.spec || error_failed(err, "the store has lost the spec of %s", status->kernel)) &&
        (task.space = lookup_space(task.spec, NULL, &shape, task.description, err));
    if (ok) {
        task.config = space_config_new(task.space);
        ok = print_task(store, &task, status, as_json, err);
    }
    for (size_t i = 0; i < OUTCOME_STATUS_COUNT; i++) {
        free(task.failures[i]);
    }
    outcome_clear(&task.best);
    free(task.description);
    free(task.winner);
    free(task.assumptions);
    free(task.unaudited);
    rejected_trial_clear(&task.rejected);
    free(task.default_config);
    free(task.config);
    space_free(task.space);
    spec_free(task.stored_spec);
    shape_clear(&shape);
    return ok;
}
