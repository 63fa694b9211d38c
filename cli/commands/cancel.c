#include <inttypes.h>

#include "cli/command.h"
#include "cli/console.h"

static bool run(const struct arguments *args, struct error *err)
{
    int64_t *ids = xcalloc(args->operands.count, sizeof *ids);
    bool ok = true;
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        ok = job_id_parse(args->operands.items[i], &ids[i], err);
    }
    struct console console = {.mode = CONSOLE_QUIET};
    ok = ok && console_join(&console, args, err);
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        ok = client_cancel(console.client, ids[i], err);
    }
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        ok = client_await_stop(console.client, ids[i], err);
        if (ok) {
            fprintf(stderr, "Job %" PRId64 " has stopped. Its trials stay in the store.\n", ids[i]);
        }
    }
    client_free(console.client);
    free(ids);
    return ok;
}

static const struct option options[] = {OPTION_JOIN, {0}};

const struct command command_cancel = {
    .name = "cancel",
    .group = GROUP_FARM,
    .usage.operands = "JOB...",
    .usage.min_operands = 1,
    .usage.max_operands = SIZE_MAX,
    .usage.summary = "Stop jobs on a server, keeping what they have measured.",
    .usage.example = "tune cancel 12 --join admin.token",
    .usage.options = options,
    .run = run,
};
