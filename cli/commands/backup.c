#include "base/file.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "client/client.h"

static bool run(const struct arguments *args, struct error *err)
{
    char *folder = path_normal(".", args->operands.items[1]);
    size_t jobs = 0;
    bool ok = server_back_up(args->operands.items[0], folder, &jobs, err);
    if (ok) {
        char *word = strings_command_line(&(struct strings){&folder, 1});
        terminal_say(stderr,
                     "Saved the store, the key, the tokens and %zu unfinished job%s. Keep it as "
                     "secret as admin.token.\nTo restore, with the same --listen:\n"
                     "  tune-server --state %s\n",
                     jobs, jobs == 1 ? "" : "s", word);
        free(word);
    }
    free(folder);
    return ok;
}

static const struct option options[] = {{0}};

const struct command command_backup = {
    .name = "backup",
    .group = GROUP_FARM,
    .usage =
        {
            .operands = "STATE_DIR NEW_DIR",
            .min_operands = 2,
            .max_operands = 2,
            .summary = "Copy a server's folder whole, even while it runs.",
            .details =
                "NEW_DIR gets the store, the key, the tokens and unfinished jobs' files, or is\n"
                "not made at all. A server that is started on it carries on from there.",
            .example = "tune backup /var/lib/tune /backups/tune-monday",
            .options = options,
        },
    .run = run,
};
