#include <inttypes.h>

#include "cli/command.h"
#include "cli/follow.h"
#include "cli/stores/source.h"
#include "cli/summary.h"
#include "cli/terminal.h"

static const struct option options[] = {
    OPTION_DB,
    OPTION_JOIN,
    {"trials", OPTION_COUNT, "N", "each task's total, counting those in the store"},
    {"total-trials", OPTION_COUNT, "N",
     "the same for all tasks together, spent where it helps most"},
    {"time", OPTION_NUMBER, "SECONDS", "finish within this time, with the final and the audit"},
    OPTION_STRATEGY,
    OPTION_SEED,
    OPTION_SHAPE,
    {"fresh", OPTION_FLAG, NULL, "measure anew, and keep the old trials as history"},
    {"no-history", OPTION_FLAG, NULL, "learn nothing from other shapes, devices and versions"},
    {"no-cutoff", OPTION_FLAG, NULL, "time every candidate in full, however slow"},
    {"device", OPTION_LIST, "TEXT|all", "a task for each kind of device whose name has TEXT in it"},
    {"priority", OPTION_INTEGER, "N", "on a farm, higher goes first (default: 0)"},
    {"detach", OPTION_FLAG, NULL, "on a farm, print the job's number and leave it running"},
    OPTION_JSON,
    {0},
};

static void announce(const struct arguments *args, int64_t job)
{
    char *source = source_option(args);
    if (arguments_has(args, "detach")) {
        printf(arguments_has(args, "json") ? "{\"job\":%" PRId64 "}\n" : "%" PRId64 "\n", job);
        fflush(stdout);
        terminal_say(stderr, "To follow it:\n  tune watch %" PRId64 "%s\n", job, source);
    } else if (arguments_has(args, "join")) {
        terminal_say(stderr, "job %" PRId64 "; Ctrl-C cancels it\n", job);
    }
    free(source);
}

static bool run_job(const struct arguments *args, const struct submission *submission,
                    struct error *err)
{
    struct farm *farm = farm_open(args, source_path(args), submission, err);
    int64_t job = 0;
    bool ok = farm && submission_send(submission, farm_link(farm), &job, err);
    if (ok) {
        announce(args, job);
    }
    if (!ok || arguments_has(args, "detach")) {
        farm_close(farm);
        return ok;
    }
    struct job_status status;
    ok = follow_job(farm, job, FOLLOW_AS_OWNER, &status, err);
    farm_close(farm);
    ok = ok && summary_print(args, submission, &status, err) && follow_verdict(&status, err);
    job_status_clear(&status);
    return ok;
}

// A T1 file may bring a budget, which any on the command line replaces.
static void adopt_budget(struct submission *submission)
{
    struct job_request *request = &submission->request;
    const struct spec_remarks *own = &submission->specs[0]->remarks;
    if (request->trials || request->total_trials || request->time_s > 0 ||
        submission->spec_count > 1) {
        return;
    }
    request->trials = own->trials;
    request->time_s = own->time_s;
    if (own->trials || own->time_s > 0) {
        terminal_say(stderr,
                     "note: keeping to the file's Budget; --trials or --time replaces it\n");
    }
}

static bool run(const struct arguments *args, struct error *err)
{
    if (!arguments_exclude(args, "db", "join", err)) {
        return false;
    }
    if (arguments_has(args, "detach") && !arguments_has(args, "join")) {
        return error_input(err, "--detach needs a server to leave the job with: add --join FILE");
    }
    struct submission submission;
    bool ok =
        submission_prepare(&submission, args->operands.items, args->operands.count, args, err);
    if (ok) {
        adopt_budget(&submission);
        ok = run_job(args, &submission, err);
    }
    submission_clear(&submission);
    return ok;
}

const struct command command_run = {
    .name = "run",
    .group = GROUP_TUNING,
    .usage =
        {
            .operands = "SPEC...",
            .min_operands = 1,
            .max_operands = 1000,
            .summary = "Search for a kernel's fastest correct configuration.",
            .details = "With no budget, it stops once more trials are unlikely to help. Results "
                       "are stored as\n"
                       "they come: Ctrl-C loses nothing, and the same command carries on.",
            .example = "tune run sgemm.json --shape M=512,N=512,K=512 --trials 100",
            .options = options,
        },
    .run = run,
};
