// A client whose notes and progress go to the terminal, and whose jobs Ctrl-C cancels.
#pragma once

#include "base/options.h"
#include "cli/progress.h"
#include "client/client.h"

enum console_mode {
    CONSOLE_OWNER,   // Shows progress. Ctrl-C cancels the job, and waits for that.
    CONSOLE_QUIET,   // The same, showing only notes and what the job waits for.
    CONSOLE_JSON,    // As the owner's, with progress as lines of JSON.
    CONSOLE_WATCHER, // Shows progress. Ctrl-C ends the program, and leaves the job running.
};

// Starts with `mode` set, and must not move once open. Close it with client_free().
struct console {
    enum console_mode mode;
    struct client *client;
    struct progress_display display;
};

// `token` and `store` are as in client_options.
bool console_open(struct console *console, const char *token, const char *store, struct error *err);

// For a command that needs the server of --join.
bool console_join(struct console *console, const struct arguments *args, struct error *err);

// Joins, calls and closes, for a command that has one thing to ask. Clear `reply` either way.
bool console_ask(const struct arguments *args, const struct request *request, struct reply *reply,
                 struct error *err);

// Reads a job's number as the user typed it.
bool job_id_parse(const char *word, int64_t *out, struct error *err);
