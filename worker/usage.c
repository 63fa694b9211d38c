#include "worker/usage.h"

#include "base/sandbox/sandbox_policy.h"

static const struct option options[] = {
    {"join", OPTION_TEXT, "FILE", "the token file, such as worker.token from the server's folder"},
    {"backend", OPTION_TEXT, "NAME", "cpu (the default), opencl or cuda"},
    {"device", OPTION_LIST, "TEXT|all", "serve each of its GPUs whose name has TEXT in it"},
    {"index", OPTION_INTEGER, "N", "serve only the GPU that --devices gives this index"},
    {"lanes", OPTION_COUNT, "N",
     "candidates that one OpenCL device builds at once (default: up to 4)"},
    {"board", OPTION_TEXT, "NAME", "offer the board of this name, in place of the processor"},
    {"label", OPTION_TEXT, "TEXT", "keep this device's results apart from those of others like it"},
    {"name", OPTION_TEXT, "NAME", "what `tune workers` calls it (default: the host's name)"},
    {"idle-exit", OPTION_NUMBER, "SECONDS", "leave after this long without work"},
    {"memory-limit", OPTION_COUNT, "MIB",
     "what a candidate may allocate (default: half of memory)"},
    SANDBOX_OPTIONS,
    {"log-level", OPTION_TEXT, "LEVEL", "debug, info (the default), warning or error"},
    {"devices", OPTION_FLAG, NULL, "list the devices that it sees, and exit"},
    {0},
};

const struct program worker_program = {
    .name = "tune-worker",
    .usage =
        {
            .summary = "Measures candidates for a tune-server, on this machine's device.",
            .details =
                "It dials out, and keeps trying while the server is down. SIGTERM lets it finish\n"
                "and report its current trial. It runs the code that the server sends, confined\n"
                "to the job's files and the system's. If its token is revoked, it exits with 1.",
            .example = "tune-worker --join worker.token",
            .options = options,
        },
};
