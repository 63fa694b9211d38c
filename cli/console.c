#include "cli/console.h"

#include <errno.h>
#include <signal.h>

// A signal handler can reach nothing else.
static struct client *volatile interruptible;

static void on_interrupt(int number)
{
    (void)number;
    client_interrupt(interruptible);
}

// A second signal ends the program at once.
static void handle_interrupts(void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void show_event(void *context, const struct client_event *event)
{
    struct console *console = context;
    switch (event->kind) {
    case CLIENT_NOTE:
        progress_say(&console->display, "%s", event->text);
        break;
    case CLIENT_FOLLOWING:
        console->display = progress_begin(console->mode == CONSOLE_QUIET);
        interruptible = console->client;
        if (console->mode != CONSOLE_WATCHER) {
            handle_interrupts(on_interrupt);
        }
        break;
    case CLIENT_PROGRESS:
        if (console->mode == CONSOLE_JSON) {
            progress_print_json(event->status);
        } else {
            progress_show(&console->display, event->status);
        }
        break;
    case CLIENT_CANCELLING:
        progress_say(&console->display, "stopping; Ctrl-C again leaves at once");
        break;
    case CLIENT_FOLLOWED:
        handle_interrupts(SIG_DFL);
        progress_end(&console->display);
        break;
    }
}

bool console_open(struct console *console, const char *token, const char *store, struct error *err)
{
    const struct client_options options = {token, store, .notify = show_event, .context = console};
    console->client = client_new(&options, err);
    return console->client != NULL;
}

bool console_join(struct console *console, const struct arguments *args, struct error *err)
{
    const char *token = arguments_text(args, "join", NULL);
    if (!token) {
        return error_input(
            err, "--join FILE is needed: a token, such as admin.token in the server's folder");
    }
    return console_open(console, token, NULL, err);
}

bool console_ask(const struct arguments *args, const struct request *request, struct reply *reply,
                 struct error *err)
{
    struct console console = {.mode = CONSOLE_QUIET};
    *reply = (struct reply){0};
    bool ok = console_join(&console, args, err) && client_call(console.client, request, reply, err);
    client_free(console.client);
    return ok;
}

bool job_id_parse(const char *word, int64_t *out, struct error *err)
{
    char *end = NULL;
    errno = 0;
    *out = strtoll(word, &end, 10);
    return (*out > 0 && !*end && !errno) ||
           error_input(err, "'%s' is not a job's number; `tune jobs` lists them", word);
}
