#include "cli/command.h"
#include "cli/cost.h"
#include "cli/follow.h"
#include "cli/submission.h"
#include "cli/summary_audit.h"
#include "cli/terminal.h"

static const struct option options[] = {
    {"shape", OPTION_TEXT, "M=64,N=64", "this shape, in place of the spec's first"},
    OPTION_JOIN,
    {"device", OPTION_TEXT, "TEXT", "the kind of device whose name has TEXT in it"},
    {0},
};

// The whole configuration, as words, and its operations on the shape.
struct attempt {
    char *words;
    double flops;
};

static bool settle(struct submission *submission, const struct shape *shape, struct attempt *out,
                   struct error *err)
{
    const struct spec *spec = submission->specs[0];
    struct job_request *request = &submission->request;
    struct spec_manifest manifest = {0};
    struct problem *problem =
        spec_manifest(spec, &manifest, err) ? problem_new(spec, &manifest, shape, err) : NULL;
    uint32_t *config = problem ? space_config_new(problem->space) : NULL;
    bool ok = problem && space_default(problem->space, config, err) &&
              space_config_assign(problem->space, &request->try_words, config, err) &&
              space_check(problem->space, config, err);
    if (ok) {
        *out = (struct attempt){space_config_line(problem->space, config), problem->flops};
        strings_clear(&request->shapes);
        strings_add_owned(&request->shapes, shape_text(shape));
    }
    free(config);
    problem_free(problem);
    spec_manifest_clear(&manifest);
    return ok;
}

static bool prepare(const struct arguments *args, struct submission *submission,
                    struct attempt *attempt, struct error *err)
{
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    if (!submission_prepare(submission, args->operands.items, 1, args, err)) {
        return false;
    }
    submission->request.is_try = true;
    for (size_t i = 1; i < args->operands.count; i++) {
        strings_add(&submission->request.try_words, args->operands.items[i]);
    }
    bool ok = spec_choose_shapes(submission->specs[0], &submission->request.shapes, &shapes, &count,
                                 err) &&
              settle(submission, &shapes[0].shape, attempt, err);
    spec_shapes_free(shapes, count);
    return ok;
}

static void print_block(const char *text)
{
    if (text && *text) {
        terminal_say(stdout, "%s%s", text, text_ends_with(text, "\n") ? "" : "\n");
    }
}

static bool print_result(const struct job_status *job, const struct attempt *attempt,
                         struct error *err)
{
    const struct outcome *outcome = &job->outcome;
    print_block(job->build_commands);
    print_block(job->build_output);
    if (job->task_count == 0 || outcome_counts_total(job->tasks[0].counts) == 0) {
        return follow_verdict(job, err);
    }
    const struct task_status *task = &job->tasks[0];
    if (outcome->status == OUTCOME_OK && !task_status_is_checked(task)) {
        return follow_verdict(job, err) && error_failed(err, "stopped before the audit");
    }
    if (outcome->status == OUTCOME_OK && task->audit.is_own_reference) {
        return error_failed(err,
                            "%s ran, but nothing says whether it is right, since the default "
                            "configuration fails; mend that, or give the spec a \"reference\" or "
                            "another \"default\"",
                            attempt->words);
    }
    terminal_say(stdout, "%s: ", attempt->words);
    if (outcome->status != OUTCOME_OK) {
        bool is_repeat = outcome->status == OUTCOME_BUILD_ERROR && outcome->wall_ms == 0;
        terminal_tint(stdout, TINT_BAD, "%s\n", outcome_status_name(outcome->status));
        print_block(is_repeat ? NULL : outcome->message);
        return error_failed(err, "%s", "");
    }
    terminal_tint(stdout, TINT_GOOD, "ok, %s",
                  cost_text(outcome->time_ns, task->objective, task->maximize).text);
    puts(cost_details(outcome, task->objective ? 0 : attempt->flops).text);
    assumptions_print(task->audit.assumptions);
    return true;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct submission submission;
    struct attempt attempt = {0};
    struct job_status status = {0};
    struct farm *farm = NULL;
    int64_t job = 0;
    bool ok = prepare(args, &submission, &attempt, err) &&
              (farm = farm_open(args, NULL, &submission, err)) &&
              submission_send(&submission, farm_link(farm), &job, err) &&
              follow_job(farm, job, FOLLOW_QUIETLY, &status, err) &&
              print_result(&status, &attempt, err);
    farm_close(farm);
    job_status_clear(&status);
    free(attempt.words);
    submission_clear(&submission);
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
