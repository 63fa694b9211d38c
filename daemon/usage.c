#include "daemon/usage.h"

#include "base/sandbox/sandbox_policy.h"

static const struct option options[] = {
    {"state", OPTION_TEXT, "DIR", "its folder, on a local disk: the store, tokens and jobs' files"},
    {"listen", OPTION_TEXT, "HOST:PORT", "where to listen (default: loopback, on its last port)"},
    {"dashboard", OPTION_TEXT, "HOST:PORT", "the same for the dashboard and metrics, or off"},
    {"launcher", OPTION_TEXT, "COMMAND", "put this before compile commands: ccache, distcc"},
    {"builds", OPTION_COUNT, "N", "how many builds run at once (default: one a core)"},
    SANDBOX_OPTIONS,
    {"log-level", OPTION_TEXT, "LEVEL", "debug, info (the default), warning or error"},
    {"private", OPTION_TEXT, "FILE", "for `tune run`: use this store, and remove DIR at the end"},
    {0},
};

const struct program server_program = {
    .name = "tune-server",
    .usage =
        {
            .summary = "Runs tuning jobs: searches, compiles, and farms candidates out to workers.",
            .details =
                "DIR gets tune.db, server.key, the tokens and tune-server.data/. Whoever holds\n"
                "admin.token can run confined code here and on every worker. A missing or revoked\n"
                "admin.token or worker.token is written anew at the start, as is a missing\n"
                "dashboard.token. SIGTERM waits for the running trials, and a restart carries on\n"
                "with the unfinished jobs. If its store is deleted or replaced, the server saves\n"
                "what it can as rescued-TIME.db, and exits with status 1.",
            .example = "tune-server --state /var/lib/tune --listen 0.0.0.0:7557",
            .options = options,
        },
};
