#include <inttypes.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/run_output.h"
#include "cli/stores/source.h"
#include "cli/summary.h"
#include "cli/terminal.h"

static const struct option options[] = {
    OPTIONS_SOURCE,
    {"output", OPTION_TEXT, "FILE", "for FILE.c: where the winner goes (default: FILE.tuned.c)"},
    OPTION_DB,
    OPTION_JOIN,
    {"trials", OPTION_COUNT, "N", "each task's total, counting those in the store"},
    {"total-trials", OPTION_COUNT, "N",
     "the same for all tasks together, spent where it helps most"},
    {"time", OPTION_NUMBER, "SECONDS", "finish within this time, including the audit"},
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
    {"json-progress", OPTION_FLAG, NULL, "write progress to stderr as lines of JSON"},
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

static bool submit(const struct arguments *args, struct client *client,
                   const struct submission *submission, int64_t *job, struct error *err)
{
    const struct job_request request = {
        .shapes = *arguments_list(args, "shape"),
        .devices = *arguments_list(args, "device"),
        .strategy = (char *)arguments_text(args, "strategy", NULL),
        .seed = arguments_integer(args, "seed", 0),
        .trials = arguments_integer(args, "trials", 0),
        .total_trials = arguments_integer(args, "total-trials", 0),
        .time_s = arguments_number(args, "time", 0),
        .priority = arguments_integer(args, "priority", 0),
        .fresh = arguments_has(args, "fresh"),
        .no_cutoff = arguments_has(args, "no-cutoff"),
        .no_history = arguments_has(args, "no-history"),
    };
    bool ok = client_submit(client, submission, &request, job, err);
    if (ok) {
        announce(args, *job);
    }
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    if (!arguments_exclude(args, "db", "join", err)) {
        return false;
    }
    if (arguments_has(args, "detach") && !arguments_has(args, "join")) {
        return error_input(err, "--detach needs a server to leave the job with: add --join FILE");
    }
    struct console console = {.mode = arguments_has(args, "json-progress") ? CONSOLE_JSON
                                                                           : CONSOLE_OWNER};
    struct submission *submission = NULL;
    const struct spec_options kernel = kernel_options_with_shapes(args);
    int64_t job = 0;
    bool ok =
        run_output_check(args, err) &&
        console_open(&console, arguments_text(args, "join", NULL), source_path(args), err) &&
        (submission = client_prepare(console.client, args->operands.items, args->operands.count,
                                     &kernel, err)) &&
        submit(args, console.client, submission, &job, err) &&
        (arguments_has(args, "detach") || summary_follow(args, &console, submission, job, err));
    client_free(console.client);
    submission_free(submission);
    return ok;
}

const struct command command_run = {
    .name = "run",
    .group = GROUP_TUNING,
    .usage =
        {
            .operands = "SPEC|FILE.c...",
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
