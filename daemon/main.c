#include <signal.h>

#include "base/options.h"
#include "daemon/server.h"

enum {
    MOST_BUILD_SLOTS = 1024
};

static const struct option options[] = {
    {"state", OPTION_TEXT, "DIR", "its folder, on a local disk: the store, tokens and jobs' files"},
    {"listen", OPTION_TEXT, "HOST:PORT", "where to listen (default: loopback, on a lasting port)"},
    {"dashboard", OPTION_TEXT, "HOST:PORT", "the same for the dashboard and metrics, or off"},
    {"launcher", OPTION_TEXT, "COMMAND", "put this before compile commands: ccache, distcc"},
    {"builds", OPTION_COUNT, "N", "how many builds run at once (default: one a core)"},
    {"log-level", OPTION_TEXT, "LEVEL", "debug, info (the default), warning or error"},
    {"private", OPTION_TEXT, "FILE", "for `tune run`: use this store, and remove DIR at the end"},
    {0},
};

static const struct usage usage = {
    .summary = "Runs tuning jobs: searches, compiles, and farms candidates out to workers.",
    .details =
        "DIR gets tune.db, admin.token and worker.token. Whoever holds admin.token can run\n"
        "code here and on every worker. SIGTERM waits for the running trials, and a restart\n"
        "carries on with the unfinished jobs.",
    .example = "tune-server --state /var/lib/tune --listen 0.0.0.0:7557",
    .options = options,
};

static void split_words(const char *text, struct strings *out)
{
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        size_t length = strcspn(text, " \t");
        strings_add_owned(out, xstrndup(text, length));
        text += length;
    }
}

static bool run(const struct arguments *args, struct error *err)
{
    struct server_options chosen = {
        .state = arguments_text(args, "state", NULL),
        .listen = arguments_text(args, "listen", NULL),
        .dashboard = arguments_text(args, "dashboard", NULL),
        .private_db = arguments_text(args, "private", NULL),
        .build_slots = arguments_integer(args, "builds", 0),
    };
    if (!chosen.state) {
        return error_input(err, "--state DIR is needed, as in: %s", usage.example);
    }
    if (chosen.build_slots > MOST_BUILD_SLOTS) {
        return error_input(err, "--builds may be at most %d", MOST_BUILD_SLOTS);
    }
    if (!log_init(&chosen.log, arguments_text(args, "log-level", "info"), err)) {
        return false;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // A write past a limit fails, as on a full disk.
    split_words(arguments_text(args, "launcher", ""), &chosen.launcher);
    bool ok = server_run(&chosen, err);
    strings_clear(&chosen.launcher);
    return ok;
}

int main(int argc, char **argv)
{
    (void)argc;
    return program_run("tune-server", &usage, argv + 1, run);
}
