#include "cli/command.h"
#include "cli/console.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "client/submission.h"
#include "schema/records/cost.h"

static const struct option options[] = {
    {"shape", OPTION_TEXT, "M=64,N=64", "this shape, in place of the spec's first"},
    OPTIONS_SOURCE,
    OPTION_JOIN,
    {"device", OPTION_TEXT, "TEXT", "the kind of device whose name has TEXT in it"},
    {0},
};

static void print_block(const char *text)
{
    if (text && *text) {
        terminal_say(stdout, "%s%s", text, text_ends_with(text, "\n") ? "" : "\n");
    }
}

static void print_metrics(const struct job_status *job, const struct spec *spec)
{
    struct shape shape = {0};
    shape_from_json(&shape, job->tasks[0].shape, &(struct error){0});
    metrics_print(&job->outcome, spec);
    char *broken = limits_broken(spec_limits(spec, &shape), &job->outcome);
    if (broken) {
        terminal_say(stdout, "  limits    it breaks %s, so it could not win\n", broken);
    }
    free(broken);
    shape_clear(&shape);
}

static bool print_result(const struct job_status *job, const struct spec *spec,
                         const struct try_plan *plan, struct error *err)
{
    const struct outcome *outcome = &job->outcome;
    print_block(job->build_commands);
    print_block(job->build_output);
    if (job->task_count == 0 || outcome_counts_total(job->tasks[0].counts) == 0) {
        return job_succeeded(job, err);
    }
    const struct task_status *task = &job->tasks[0];
    if (outcome->status == OUTCOME_OK && !task_status_is_checked(task)) {
        return job_succeeded(job, err) && error_failed(err, "stopped before the audit");
    }
    if (outcome->status == OUTCOME_OK && task->audit.is_own_reference) {
        return error_failed(
            err,
            "%s ran, but nothing says whether it is right, since the default configuration fails; "
            "fix that, or give the spec a \"reference\" or another \"default\"",
            plan->words);
    }
    terminal_say(stdout, "%s: ", plan->words);
    if (outcome->status != OUTCOME_OK) {
        bool is_repeat = outcome->status == OUTCOME_BUILD_ERROR && outcome->wall_ms == 0;
        terminal_tint(stdout, TINT_BAD, "%s\n", outcome_status_name(outcome->status));
        print_block(is_repeat ? NULL : outcome->message);
        return error_failed(err, "%s", "");
    }
    terminal_tint(stdout, TINT_GOOD, "ok, %s",
                  cost_text(outcome_cost(outcome, task->objective), task->objective).text);
    puts(cost_details(outcome, task->objective.name ? 0 : plan->flops).text);
    print_metrics(job, spec);
    assumptions_print(task->audit.assumptions);
    return true;
}

static bool run(const struct arguments *args, struct error *err)
{
    const struct spec_options kernel = kernel_options_with_shapes(args);
    struct console console = {.mode = CONSOLE_QUIET};
    struct submission *submission = NULL;
    struct try_plan plan = {0};
    struct job_status status = {0};
    struct try_options attempt = {
        .knobs = {args->operands.items + 1, args->operands.count - 1},
        .shapes = {&plan.shape, 1},
        .device = arguments_text(args, "device", NULL),
    };
    bool ok =
        console_open(&console, arguments_text(args, "join", NULL), NULL, err) &&
        (submission = client_prepare(console.client, args->operands.items, 1, &kernel, err)) &&
        submission_plan_try(submission, kernel.shapes, &attempt.knobs, &plan, err);
    if (ok && kernel.shapes->count == 0 && submission->specs[0].spec->shares_winner) {
        attempt.shapes.count = 0; // All of them, as one.
        plan.flops = 0;
    }
    ok = ok && client_try(console.client, submission, &attempt, &status, err) &&
         print_result(&status, submission->specs[0].spec, &plan, err);
    client_free(console.client);
    job_status_clear(&status);
    free(plan.shape);
    free(plan.words);
    submission_free(submission);
    return ok;
}

const struct command command_try = {
    .name = "try",
    .group = GROUP_TUNING,
    .usage =
        {
            .operands = "SPEC [KNOB=VALUE]...",
            .min_operands = 1,
            .max_operands = SIZE_MAX,
            .summary = "Build, check, time and audit one configuration.",
            .details = "Knobs that are not named keep their defaults. It shows the compiler's "
                       "command and\n"
                       "output, and stores nothing.",
            .example = "tune try sgemm.json VEC=16 KC=256",
            .options = options,
        },
    .run = run,
};
