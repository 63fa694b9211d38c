#include "client/replay.h"
#include "cli/command.h"
#include "cli/result_json.h"
#include "cli/terminal.h"
#include "schema/records/cost.h"

static struct recording *load(const char *path, struct error *err)
{
    struct recording *recording = recording_load(path, err);
    for (size_t i = 0; recording && i < recording->remarks.count; i++) {
        terminal_say(stderr, "%s\n", recording->remarks.items[i]);
    }
    return recording;
}

static bool add_priors(struct search *search, const struct space *space,
                       const struct strings *paths, struct error *err)
{
    if (paths->count > SEARCH_MAX_SOURCES) {
        return error_input(err, "--prior may be given at most %d times", SEARCH_MAX_SOURCES);
    }
    for (size_t i = 0; i < paths->count; i++) {
        struct recording *prior = load(paths->items[i], err);
        if (!prior) {
            return false;
        }
        if (replay_hint(search, space, prior, i)) {
            terminal_say(stderr, "history: %zu trials from %s\n", prior->row_count,
                         paths->items[i]);
        } else {
            terminal_say(stderr, "warning: %s shares no knob with the recording, and is ignored\n",
                         paths->items[i]);
        }
        recording_free(prior);
    }
    return true;
}

static void print_json(const struct recording *recording, const struct replay *replay)
{
    const struct task_status status = {.kernel = recording->kernel,
                                       .shape = recording->shape,
                                       .device = recording->device,
                                       .objective = recording->objective,
                                       .stop_reason = replay->stop_reason};
    struct task_result result = {.status = &status};
    for (size_t i = 0; i < replay->count; i++) {
        const struct recording_row *row = replay->trials[i];
        struct task_trial *trial = ARRAY_PUSH(result.trials, result.trial_count);
        *trial = (struct task_trial){row->config, .outcome = {row->status, .time_ns = row->cost}};
        if (status.objective.name) {
            metrics_set(&trial->outcome.metrics, status.objective.name,
                        objective_value(status.objective, row->cost));
        }
    }
    result.winner = replay->best ? &result.trials[replay->best_at - 1] : NULL;
    result_json_print(&result);
    for (size_t i = 0; i < result.trial_count; i++) {
        outcome_clear(&result.trials[i].outcome);
    }
    free(result.trials);
}

// A line for each trial that beat all before it.
static void add_gains(struct text *out, const struct replay *replay,
                      const struct recording *recording)
{
    double optimum = recording->rows[recording->best].cost;
    double best = INFINITY;
    text_format(out, "%7s  %10s  %s\n", "trial", recording->objective.name ? "result" : "time",
                recording->objective.maximize ? "below the optimum" : "above the optimum");
    for (size_t i = 0; i < replay->best_at; i++) {
        const struct recording_row *row = replay->trials[i];
        if (row->status == OUTCOME_OK && row->cost < best) {
            best = row->cost;
            double excess = best == optimum ? 0 : (best - optimum) / fabs(optimum);
            text_format(out, "%7zu  %10s  %.1f%%\n", i + 1,
                        cost_text(best, recording->objective).text, 100 * excess);
        }
    }
}

static void print_summary(const struct recording *recording, const struct replay *replay)
{
    struct text summary = {0};
    text_format(&summary, "%s on %s: %zu of %zu configurations measured\nstopped: %s\n",
                recording->kernel, recording->device, replay->count, recording->row_count,
                replay->stop_reason);
    if (replay->best) {
        add_gains(&summary, replay, recording);
        text_format(&summary, "best: %s\n", replay->best->config);
    }
    terminal_say(stdout, "%s", summary.data);
    text_clear(&summary);
}

static void play(struct search *search, const struct recording *recording,
                 const struct arguments *args)
{
    struct replay_limits limits = {
        .trials = arguments_integer(args, "trials", 0),
        .in_flight = arguments_integer(args, "in-flight", 1),
    };
    struct replay replay = replay_run(search, recording, limits);
    if (arguments_has(args, "json")) {
        print_json(recording, &replay);
    } else {
        print_summary(recording, &replay);
    }
    if (!replay.best) {
        terminal_say(stderr, "warning: no trial was ok\n");
    }
    replay_clear(&replay);
}

static bool run(const struct arguments *args, struct error *err)
{
    const struct strategy_ops *strategy =
        strategy_find(arguments_text(args, "strategy", NULL), err);
    struct recording *recording = strategy ? load(args->operands.items[0], err) : NULL;
    if (!recording) {
        return false;
    }
    struct search *search =
        search_new(strategy, recording->space, arguments_integer(args, "seed", 0));
    if (!recording->objective.name) {
        search_set_device(search, recording->device);
    }
    bool ok = add_priors(search, recording->space, arguments_list(args, "prior"), err);
    if (ok) {
        play(search, recording, args);
    }
    search_free(search);
    recording_free(recording);
    return ok;
}

static const struct option options[] = {
    OPTION_STRATEGY,
    {"trials", OPTION_COUNT, "N", "measure this many (default: until more are unlikely to help)"},
    OPTION_SEED,
    {"in-flight", OPTION_COUNT, "N", "keep N trials pending, as a farm would (default: 1)"},
    {"prior", OPTION_LIST, "RECORDING", "use all of this recording's rows as history"},
    OPTION_JSON,
    {0},
};

const struct command command_replay = {
    .name = "replay",
    .group = GROUP_TUNING,
    .usage =
        {
            .operands = "RECORDING",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Run a search strategy against recorded times.",
            .details = "A recording is a Kernel Tuner cache or a T4 file, plain or gzip. Its rows "
                       "are the space,\nand the strategy sees a time only by measuring it.",
            .example = "tune replay gemm_A100.json.gz --trials 100 --prior gemm_A4000.json.gz",
            .options = options,
        },
    .run = run,
};
