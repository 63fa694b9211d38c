#include <inttypes.h>

#include "cli/command.h"
#include "cli/remote.h"

// A cancelled job first audits its best trials. One that is held up, as by a full disk, does not.
static bool await_end(struct link *link, int64_t id, struct error *err)
{
    struct request request = {REQUEST_WATCH, .job_id = id};
    bool ok = true;
    for (bool goes_on = true; goes_on;) {
        struct reply reply;
        ok = remote_call(link, &request, &reply, err);
        goes_on = ok && reply.job_count == 1 && reply.jobs[0].state < JOB_DONE &&
                  !reply.jobs[0].waiting_for;
        request.revision = goes_on ? reply.jobs[0].revision : 0;
        reply_clear(&reply);
    }
    return ok;
}

static bool cancel_job(struct link *link, int64_t id, struct error *err)
{
    struct reply reply;
    bool ok = remote_call(link, &(struct request){REQUEST_CANCEL, .job_id = id}, &reply, err);
    reply_clear(&reply);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    int64_t *ids = xcalloc(args->operands.count, sizeof *ids);
    bool ok = true;
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        ok = remote_job_id(args->operands.items[i], &ids[i], err);
    }
    struct link *link = ok ? remote_open(args, err) : NULL;
    ok = link != NULL;
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        ok = cancel_job(link, ids[i], err);
    }
    for (size_t i = 0; ok && i < args->operands.count; i++) {
        ok = await_end(link, ids[i], err);
        if (ok) {
            fprintf(stderr, "Job %" PRId64 " has stopped. Its trials stay in the store.\n", ids[i]);
        }
    }
    link_free(link);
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
