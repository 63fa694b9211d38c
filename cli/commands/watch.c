#include "cli/command.h"
#include "cli/console.h"
#include "cli/summary.h"

static const struct option options[] = {OPTION_JOIN, OPTION_JSON, {0}};

static bool run(const struct arguments *args, struct error *err)
{
    struct console console = {.mode = CONSOLE_WATCHER};
    int64_t job = 0;
    bool ok = job_id_parse(args->operands.items[0], &job, err) &&
              console_join(&console, args, err) && summary_follow(args, &console, NULL, job, err);
    client_free(console.client);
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
