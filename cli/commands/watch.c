#include "cli/command.h"
#include "cli/follow.h"
#include "cli/remote.h"
#include "cli/summary.h"

static const struct option options[] = {OPTION_JOIN, OPTION_JSON, {0}};

static bool run(const struct arguments *args, struct error *err)
{
    int64_t job = 0;
    if (!arguments_has(args, "join")) {
        return error_input(err, "--join FILE is needed, as in: %s", args->usage->example);
    }
    struct submission none = {0};
    struct job_status status = {0};
    struct farm *farm = remote_job_id(args->operands.items[0], &job, err)
                            ? farm_open(args, NULL, &none, err)
                            : NULL;
    bool ok = farm && follow_job(farm, job, FOLLOW_AS_WATCHER, &status, err) &&
              summary_print(args, &none, &status, err) && follow_verdict(&status, err);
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
            .details = "It ends as `tune run` does. Ctrl-C leaves the job running.",
            .example = "tune watch 7 --join admin.token",
            .options = options,
        },
    .run = run,
};
