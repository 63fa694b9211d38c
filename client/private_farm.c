#include "client/private_farm.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"

enum {
    MOST_WORKER_STARTS = 100,
    SERVER_EXIT_MS = 30000,
    INTERRUPT_CHECK_MS = 50,
};

// One for each back end that the job needs.
struct private_worker {
    struct strings argv;
    struct process process;
};

struct private_farm {
    char *folder;
    int messages; // What the server and the worker print, shown only if one fails.
    struct process server;
    struct private_worker *workers;
    size_t worker_count;
    struct strings worker_commands;
    unsigned worker_starts;
};

// Turns what an ended program printed into our own error.
static bool explain_end(struct private_farm *farm, struct process *process, const char *name,
                        struct error *err)
{
    process_ended(process, SERVER_EXIT_MS);
    int status = process_stop(process);
    char said[2048] = "";
    ssize_t length = pread(farm->messages, said, sizeof said - 1, 0);
    while (length > 0 && said[length - 1] == '\n') {
        said[--length] = '\0';
    }
    if (WIFEXITED(status) && length > 0 && text_starts_with(said, name)) {
        error_set(err, WEXITSTATUS(status) == ERROR_INPUT ? ERROR_INPUT : ERROR_FAILED, "%s",
                  said + strlen(name) + 2);
        return false;
    }
    return error_failed(
        err, "%s ended (%s). Finished trials are kept: the same command carries on%s%s", name,
        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited", *said ? "\n" : "", said);
}

// Before it says that it is ready, the server may say what it waits for.
static bool await_server(struct client *client, int pipe, struct error *err)
{
    while (link_pause(client->link, 0)) {
        if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, INTERRUPT_CHECK_MS) <= 0) {
            continue;
        }
        char said[PIPE_BUF + 1] = "";
        if (read(pipe, said, PIPE_BUF) <= 0) {
            return explain_end(client->farm, &client->farm->server, "tune-server", err);
        }
        for (char *rest = said, *line; (line = strsep(&rest, "\n")) && *line;) {
            if (!text_starts_with(line, "waiting for")) {
                return true;
            }
            client_note(client, "%s", line);
        }
    }
    return error_failed(err, "interrupted");
}

static bool start_server(struct client *client, struct error *err)
{
    struct private_farm *farm = client->farm;
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) != 0) {
        return error_errno(err, "start the server");
    }
    if (!client->options.store) {
        free(client->store);
        client->store = path_join(farm->folder, "tune.db");
    }
    char *program = path_join(client->programs, "tune-server");
    char *store = xformat("--private=%s", client->store);
    const struct process_options options = {
        .argv = (char *[]){program, "--state", farm->folder, store, "--log-level=error", NULL},
        .orphan_signal = SIGTERM, // It commits what it has, and tidies up.
    };
    bool ok = process_start(&farm->server, &options, (int[]){-1, ready[1], farm->messages}, err);
    close(ready[1]);
    ok = ok && await_server(client, ready[0], err);
    close(ready[0]);
    free(store);
    free(program);
    return ok;
}

static bool connect_to_server(struct client *client, struct error *err)
{
    struct token token;
    char *path = path_join(client->farm->folder, "admin.token");
    bool ok = token_read(path, &token, err);
    if (ok) {
        link_set_token(client->link, &token);
    }
    free(path);
    return ok;
}

static bool open_farm(struct client *client, struct error *err)
{
    struct private_farm *farm = client->farm = xcalloc(1, sizeof *farm);
    farm->messages = memfd_create("messages", MFD_CLOEXEC);
    // The programs start their threads one after another, so that each sees how many are left.
    farm->folder = link_prepare(err) ? folder_make_scratch("tune-private", err) : NULL;
    if (!farm->folder || !start_server(client, err) || !connect_to_server(client, err)) {
        private_farm_free(farm);
        client->farm = NULL;
    }
    return client->farm != NULL;
}

// Its temporary files go where they are removed, however it ends.
static bool start_worker(struct private_farm *farm, struct private_worker *worker,
                         struct error *err)
{
    char *temporary = xformat("TMPDIR=%s", farm->folder);
    const struct process_options options = {.argv = worker->argv.items,
                                            .environment = (char *[]){temporary, NULL}};
    farm->worker_starts++;
    bool ok = process_start(&worker->process, &options, (int[]){-1, -1, farm->messages}, err);
    free(temporary);
    return ok;
}

// A worker for GPUs settles which are meant before any joins, so the first to come is not taken for
// the only one.
static struct strings worker_command(const struct client *client, const struct spec *spec,
                                     const struct strings *devices)
{
    struct strings argv = {0};
    strings_add_owned(&argv, path_join(client->programs, "tune-worker"));
    strings_add_owned(&argv, xformat("--join=%s/worker.token", client->farm->folder));
    strings_add(&argv, "--log-level=error");
    strings_add(&argv, "--unconfined"); // The code is the user's own.
    if (spec_board(spec)) {
        strings_add_owned(&argv, xformat("--board=%s", spec_board(spec)));
    } else if (spec_backend(spec)->is_gpu) {
        strings_add_owned(&argv, xformat("--backend=%s", spec->language));
        for (size_t i = 0; i < devices->count; i++) {
            strings_add_owned(&argv, xformat("--device=%s", devices->items[i]));
        }
    }
    return argv;
}

static bool await_kind(struct client *client, const char *kind, struct error *err)
{
    bool ok = true;
    for (bool present = false; ok && !present; clock_sleep_ms(2)) {
        struct reply reply = {0};
        ok = private_farm_supervise(client->farm, err) &&
             client_call(client, &(struct request){.kind = REQUEST_WORKERS}, &reply, err);
        for (size_t i = 0; ok && i < reply.worker_count; i++) {
            present = present || strcmp(reply.workers[i].device, kind) == 0;
        }
        reply_clear(&reply);
    }
    return ok;
}

// A job could otherwise finish on the first kind to join, before the server knew of the rest.
static bool await_gpus(struct client *client, const struct spec *spec,
                       const struct strings *devices, struct error *err)
{
    struct strings kinds = {0};
    if (devices->count > 0 && spec_backend(spec)->is_gpu) {
        client_list_gpus(client, spec->language, devices, &kinds);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < kinds.count; i++) {
        ok = await_kind(client, kinds.items[i], err);
    }
    strings_clear(&kinds);
    return ok;
}

bool private_farm_start(struct client *client, const struct spec *spec,
                        const struct strings *devices, struct error *err)
{
    if (!client->farm && !open_farm(client, err)) {
        return false;
    }
    struct private_farm *farm = client->farm;
    struct strings argv = worker_command(client, spec, devices);
    char *line = strings_command_line(&argv);
    if (strings_contain(&farm->worker_commands, line)) {
        strings_clear(&argv);
        free(line);
        return true;
    }
    strings_add_owned(&farm->worker_commands, line);
    struct private_worker *worker = ARRAY_PUSH(farm->workers, farm->worker_count);
    worker->argv = argv;
    return start_worker(farm, worker, err) && await_gpus(client, spec, devices, err);
}

void private_farm_free(struct private_farm *farm)
{
    if (!farm) {
        return;
    }
    for (size_t i = 0; i < farm->worker_count; i++) {
        process_stop(&farm->workers[i].process);
        strings_clear(&farm->workers[i].argv);
    }
    free(farm->workers);
    strings_clear(&farm->worker_commands);
    if (farm->server.pid) {
        kill(farm->server.pid, SIGTERM);
        process_ended(&farm->server, SERVER_EXIT_MS);
        process_stop(&farm->server);
    }
    if (farm->folder) {
        folder_remove(farm->folder);
    }
    close(farm->messages);
    free(farm->folder);
    free(farm);
}

static bool supervise_worker(struct private_farm *farm, struct private_worker *worker,
                             struct error *err)
{
    if (!process_ended(&worker->process, 0)) {
        return true;
    }
    siginfo_t end = {0};
    waitid(P_PID, worker->process.pid, &end, WEXITED | WNOWAIT);
    bool gave_up = end.si_code == CLD_EXITED && end.si_status != 0;
    if (gave_up || farm->worker_starts >= MOST_WORKER_STARTS) {
        return explain_end(farm, &worker->process, "tune-worker", err);
    }
    process_stop(&worker->process);
    return start_worker(farm, worker, err);
}

bool private_farm_supervise(struct private_farm *farm, struct error *err)
{
    if (farm && process_ended(&farm->server, 0)) {
        return explain_end(farm, &farm->server, "tune-server", err);
    }
    for (size_t i = 0; farm && i < farm->worker_count; i++) {
        if (!supervise_worker(farm, &farm->workers[i], err)) {
            return false;
        }
    }
    return true;
}
