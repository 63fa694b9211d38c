#include "cli/command.h"
#include "cli/follow.h"
#include "cli/progress.h"
#include "cli/remote.h"
#include "cli/terminal.h"

static const struct option options[] = {OPTION_JOIN, {0}};

static void print_task(const struct task_status *task, const struct job_status *job)
{
    char *title = progress_title(task, job);
    char *counts = progress_counts(task->counts);
    terminal_tint(stdout, TINT_BOLD, "%s\n", title);
    if (task->best_config && !task->error) {
        terminal_say(stdout, "  winner    %s\n  %-9s %s\n", task->best_config,
                     task->objective ? "result" : "time", progress_best(task).text);
    }
    terminal_say(stdout, "  trials    %s\n  stopped   %s\n", *counts ? counts : "none",
                 task->stop_reason ? task->stop_reason : "cancelled");
    free(counts);
    free(title);
}

static bool run(const struct arguments *args, struct error *err)
{
    int64_t job = 0;
    if (!arguments_has(args, "join")) {
        return error_input(err, "--join FILE is needed, as in: %s", args->usage->example);
    }
    struct job_status status = {0};
    struct farm *farm = remote_job_id(args->operands.items[0], &job, err)
                            ? farm_open(args, NULL, &(struct submission){0}, err)
                            : NULL;
    bool ok = farm && follow_job(farm, job, FOLLOW_AS_VISITOR, &status, err);
    for (size_t i = 0; ok && i < status.task_count; i++) {
        print_task(&status.tasks[i], &status);
    }
    ok = ok && follow_verdict(&status, err);
    job_status_clear(&status);
    farm_close(farm);
    return ok;
}

const struct command command_watch = {
    .name = "watch",
    .group = GROUP_FARM,
    .usage =
        {
            .operands = "JOB",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Follow a job to its end.",
            .details = "Ctrl-C leaves the job running.",
            .example = "tune watch 7 --join admin.token",
            .options = options,
        },
    .run = run,
};
