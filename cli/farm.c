#include "cli/farm.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "cli/local_gpus.h"
#include "cli/remote.h"

enum {
    MOST_WORKER_STARTS = 100,
    SERVER_EXIT_MS = 30000,
};

// One for each back end that the job needs.
struct private_worker {
    struct strings argv;
    struct process process;
};

struct farm {
    struct link *link;
    char *folder; // Null unless it is private.
    char *programs;
    int messages; // What the server and the worker print, shown only if one fails.
    struct process server;
    struct private_worker *workers;
    size_t worker_count;
    unsigned worker_starts;
};

// Turns what an ended program printed into our own error.
static bool explain_end(struct farm *farm, struct process *process, const char *name,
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

// Before it says that it is ready, the server may say what it waits for. False if it ends first.
static bool await_announcement(int pipe)
{
    char said[PIPE_BUF + 1];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(pipe, said, PIPE_BUF))) > 0;) {
        said[got] = '\0';
        const char *line = said;
        for (int length; text_starts_with(line, "waiting for");
             line += length + (line[length] != 0)) {
            length = (int)strcspn(line, "\n");
            fprintf(stderr, "%.*s\n", length, line);
        }
        if (*line) {
            return true;
        }
    }
    return false;
}

static bool start_server(struct farm *farm, const char *db, struct error *err)
{
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) != 0) {
        return error_errno(err, "start the server");
    }
    char *program = path_join(farm->programs, "tune-server");
    char *store = db ? xformat("--private=%s", db) : xformat("--private=%s/tune.db", farm->folder);
    const struct process_options options = {
        .argv = (char *[]){program, "--state", farm->folder, store, "--log-level=error", NULL},
        .orphan_signal = SIGTERM, // It commits what it has, and tidies up.
    };
    bool ok = process_start(&farm->server, &options, (int[]){-1, ready[1], farm->messages}, err);
    close(ready[1]);
    ok = ok &&
         (await_announcement(ready[0]) || explain_end(farm, &farm->server, "tune-server", err));
    close(ready[0]);
    free(store);
    free(program);
    return ok;
}

// Its temporary files go where they are removed, however it ends.
static bool start_worker(struct farm *farm, struct private_worker *worker, struct error *err)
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
static struct strings worker_command(const struct farm *farm, const struct spec *spec,
                                     const struct strings *devices)
{
    struct strings argv = {0};
    strings_add_owned(&argv, path_join(farm->programs, "tune-worker"));
    strings_add_owned(&argv, xformat("--join=%s/worker.token", farm->folder));
    strings_add(&argv, "--log-level=error");
    strings_add(&argv, "--unconfined"); // The code is the user's own.
    if (spec_board(spec)) {
        strings_add_owned(&argv, xformat("--board=%s", spec_board(spec)));
    } else if (spec_is_for_gpu(spec)) {
        strings_add_owned(&argv, xformat("--backend=%s", spec->language));
        for (size_t i = 0; i < devices->count; i++) {
            strings_add_owned(&argv, xformat("--device=%s", devices->items[i]));
        }
    }
    return argv;
}

static bool start_workers(struct farm *farm, const struct submission *submission, struct error *err)
{
    struct strings lines = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < submission->spec_count; i++) {
        struct strings argv =
            worker_command(farm, submission->specs[i], &submission->request.devices);
        char *line = strings_command_line(&argv);
        if (strings_contain(&lines, line)) {
            strings_clear(&argv);
        } else {
            ARRAY_PUSH(farm->workers, farm->worker_count)->argv = argv;
            ok = start_worker(farm, &farm->workers[farm->worker_count - 1], err);
        }
        strings_add_owned(&lines, line);
    }
    strings_clear(&lines);
    return ok;
}

static bool await_kind(struct farm *farm, const char *kind, struct error *err)
{
    bool ok = true;
    for (bool present = false; ok && !present; clock_sleep_ms(2)) {
        struct reply reply = {0};
        ok = farm_tend(farm, err) &&
             remote_call(farm->link, &(struct request){.kind = REQUEST_WORKERS}, &reply, err);
        for (size_t i = 0; ok && i < reply.worker_count; i++) {
            present = present || strcmp(reply.workers[i].device, kind) == 0;
        }
        reply_clear(&reply);
    }
    return ok;
}

// A job could otherwise finish on the first kind to join, before the server knew of the rest.
static bool await_gpus(struct farm *farm, const struct submission *submission, struct error *err)
{
    char *worker = path_join(farm->programs, "tune-worker");
    struct strings kinds = {0};
    local_gpus_wanted(worker, submission, &kinds);
    bool ok = true;
    for (size_t i = 0; ok && i < kinds.count; i++) {
        ok = await_kind(farm, kinds.items[i], err);
    }
    strings_clear(&kinds);
    free(worker);
    return ok;
}

static bool start_private(struct farm *farm, const char *db, const struct submission *submission,
                          struct error *err)
{
    char *self = realpath("/proc/self/exe", NULL);
    farm->programs = path_folder(self ? self : "");
    free(self);
    farm->messages = memfd_create("messages", MFD_CLOEXEC);
    // The programs start their threads one after another, so that each sees how many are left.
    farm->folder = link_prepare(err) ? folder_make_scratch("tune-private", err) : NULL;
    if (!farm->folder || !start_server(farm, db, err) || !start_workers(farm, submission, err)) {
        return false;
    }
    struct token token;
    char *path = path_join(farm->folder, "admin.token");
    farm->link = token_read(path, &token, err) ? link_new(&token) : NULL;
    free(path);
    return farm->link && await_gpus(farm, submission, err);
}

struct farm *farm_open(const struct arguments *args, const char *db,
                       const struct submission *submission, struct error *err)
{
    struct farm *farm = xcalloc(1, sizeof *farm);
    farm->messages = -1;
    bool ok = arguments_has(args, "join") ? (farm->link = remote_open(args, err)) != NULL
                                          : start_private(farm, db, submission, err);
    if (!ok) {
        farm_close(farm);
        return NULL;
    }
    return farm;
}

void farm_close(struct farm *farm)
{
    if (!farm) {
        return;
    }
    link_free(farm->link);
    for (size_t i = 0; i < farm->worker_count; i++) {
        process_stop(&farm->workers[i].process);
        strings_clear(&farm->workers[i].argv);
    }
    free(farm->workers);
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
    free(farm->programs);
    free(farm);
}

struct link *farm_link(const struct farm *farm)
{
    return farm->link;
}

bool farm_is_private(const struct farm *farm)
{
    return farm->folder != NULL;
}

static bool tend_worker(struct farm *farm, struct private_worker *worker, struct error *err)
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

bool farm_tend(struct farm *farm, struct error *err)
{
    if (farm_is_private(farm) && process_ended(&farm->server, 0)) {
        return explain_end(farm, &farm->server, "tune-server", err);
    }
    for (size_t i = 0; i < farm->worker_count; i++) {
        if (!tend_worker(farm, &farm->workers[i], err)) {
            return false;
        }
    }
    return true;
}
