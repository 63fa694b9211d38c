#include <signal.h>

#include "daemon/server.h"
#include "daemon/usage.h"
#include "schema/store/lock_wait.h"

enum {
    MOST_BUILD_SLOTS = 1024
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
    struct sandbox_policy policy = {0};
    struct server_options chosen = {
        .state = arguments_text(args, "state", NULL),
        .listen = arguments_text(args, "listen", NULL),
        .dashboard = arguments_text(args, "dashboard", NULL),
        .private_db = arguments_text(args, "private", NULL),
        .build_slots = arguments_integer(args, "builds", 0),
        .policy = &policy,
    };
    if (!chosen.state) {
        return error_input(err, "--state DIR is needed, as in: %s", server_program.usage.example);
    }
    if (chosen.private_db && chosen.listen) {
        return error_input(err, "--private opens no port, so it cannot go with --listen");
    }
    if (chosen.build_slots > MOST_BUILD_SLOTS) {
        return error_input(err, "--builds may be at most %d", MOST_BUILD_SLOTS);
    }
    if (!log_init(&chosen.log, arguments_text(args, "log-level", "info"), err)) {
        return false;
    }
    lock_wait_report_to(chosen.private_db ? stdout : stderr); // `tune run` reads our output.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // A write past a limit fails, as on a full disk.
    split_words(arguments_text(args, "launcher", ""), &chosen.launcher);
    bool ok = (chosen.private_db ||
               sandbox_policy_read(&policy, server_program.name, args, &chosen.log, err)) &&
              server_run(&chosen, err);
    sandbox_policy_clear(&policy);
    strings_clear(&chosen.launcher);
    return ok;
}

int main(int argc, char **argv)
{
    (void)argc;
    return program_run(server_program.name, &server_program.usage, argv + 1, run);
}
