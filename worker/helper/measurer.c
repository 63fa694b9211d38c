// The worker's side: hands orders and files to the helper, and waits for its reports.
#include "worker/helper/measurer.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine/cpu.h"
#include "schema/wire/records.h"
#include "worker/helper/helper.h"
#include "worker/measure/child.h"
#include "worker/measure/group_fork.h"
#include "worker/measure/mail.h"

enum {
    PROGRESS_MS = 100,
    MOST_STOPPED_POLLS = 30, // Counted, since no polls pass while the whole worker is frozen.
    ABANDON_MS = 10, // The signal is repeated, as it may come between two of the helper's waits.
};

struct measurer {
    struct process helper;
    int socket;
    atomic_bool *waiting;
    char *folder;    // Null unless jobs are confined.
    int folder_lock; // Shows that it is in use.
};

static bool make_folder(struct measurer *measurer, struct error *err)
{
    if (!(measurer->folder = folder_make_scratch("tune-worker", err))) {
        return false;
    }
    measurer->folder_lock = open(measurer->folder, O_RDONLY | O_CLOEXEC);
    flock(measurer->folder_lock, LOCK_EX);
    return true;
}

static bool start_helper(struct measurer *measurer, struct helper_options *options,
                         struct error *err)
{
    void *shared = mmap(NULL, sizeof *measurer->waiting, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    measurer->waiting = shared == MAP_FAILED ? NULL : shared;
    int ends[2] = {-1, -1};
    bool ready = measurer->waiting && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    pid_t pid = ready ? group_fork(&measurer->helper) : -1;
    if (pid == 0) {
        options->socket = ends[1];
        options->lifeline = measurer->helper.lifeline;
        options->waiting = measurer->waiting;
        options->folder = measurer->folder;
        helper_serve(options);
    }
    if (pid < 0) {
        error_set_errno(err, ERROR_FAILED, "start the worker's helper process");
    }
    measurer->socket = ends[0];
    close(ends[1]);
    return pid > 0;
}

struct measurer *measurer_new(const struct measurer_limits *limits, struct error *err)
{
    struct cores *cores = cores_new(err);
    if (!cores) {
        return NULL;
    }
    struct measurer *measurer = xcalloc(1, sizeof *measurer);
    struct helper_options options = {.cores = cores, .limits = *limits};
    cpu_request_amx();
    measurer->socket = -1;
    bool started = (!limits->policy.abi || make_folder(measurer, err)) &&
                   start_helper(measurer, &options, err);
    cores_free(cores);
    if (!started) {
        measurer_free(measurer);
        return NULL;
    }
    return measurer;
}

void measurer_free(struct measurer *measurer)
{
    if (!measurer) {
        return;
    }
    process_stop(&measurer->helper);
    close(measurer->socket);
    if (measurer->waiting) {
        munmap(measurer->waiting, sizeof *measurer->waiting);
    }
    if (measurer->folder) {
        folder_remove(measurer->folder);
        close(measurer->folder_lock);
    }
    free(measurer->folder);
    free(measurer);
}

bool measurer_alive(const struct measurer *measurer)
{
    return measurer->helper.pid > 0 && !process_ended(&measurer->helper, 0);
}

// One order on its way through the helper.
struct pending_order {
    struct measurer *measurer;
    const struct measurer_host *host;
    bool is_abandoned;
    unsigned stopped_polls; // In a row, at which the helper was stopped.
};

static bool helper_stays_stopped(struct pending_order *pending)
{
    siginfo_t stop = {0};
    waitid(P_PID, (id_t)pending->measurer->helper.pid, &stop, WSTOPPED | WNOHANG | WNOWAIT);
    pending->stopped_polls = stop.si_pid ? pending->stopped_polls + 1 : 0;
    return pending->stopped_polls > MOST_STOPPED_POLLS;
}

static bool await_message(struct pending_order *pending, struct message *out)
{
    const struct measurer *measurer = pending->measurer;
    struct pollfd socket = {.fd = measurer->socket, .events = POLLIN};
    while (poll(&socket, 1, pending->is_abandoned ? ABANDON_MS : PROGRESS_MS) <= 0) {
        if (helper_stays_stopped(pending)) {
            return false;
        }
        if (!pending->is_abandoned) {
            pending->is_abandoned =
                !pending->host->progress(pending->host->context, atomic_load(measurer->waiting));
        }
        if (pending->is_abandoned) {
            kill(measurer->helper.pid, HELPER_ABANDON_SIGNAL);
        }
    }
    return mail_receive(measurer->socket, out);
}

static bool send_file(const struct pending_order *pending, const struct text *digest)
{
    struct digest file;
    memcpy(&file, digest->data, sizeof file);
    struct error err = {0};
    int fd = pending->host->open_file(pending->host->context, &file, &err);
    const char *why = fd < 0 ? err.message : "";
    bool sent = mail_send(pending->measurer->socket, MESSAGE_FILE, why, strlen(why), fd);
    close(fd);
    return sent;
}

static void report_fault(struct report *out, const char *message)
{
    report_clear(out);
    *out = (struct report){.kind = REPORT_FAULT, .message = xstrdup(message)};
}

// False if the helper is lost.
static bool send_and_await(struct pending_order *pending, const struct order *order,
                           struct report *out)
{
    struct error err = {0};
    int artifact = -1;
    if (order->launch_count > 0 && digest_is_set(&order->launches[0].artifact)) {
        artifact =
            pending->host->open_file(pending->host->context, &order->launches[0].artifact, &err);
        if (artifact < 0) {
            report_fault(out, err.message);
            return true;
        }
    }
    struct text text = {0};
    record_write(order_record, order, &text);
    bool ok = mail_send(pending->measurer->socket, MESSAGE_ORDER, text.data, text.length, artifact);
    text_clear(&text);
    close(artifact);
    for (bool reported = false; ok && !reported;) {
        struct message message;
        if (!await_message(pending, &message)) {
            return false;
        }
        reported = message.kind == MESSAGE_REPORT;
        ok = reported ? record_parse(report_record, message.body.data, message.body.length, out,
                                     &(struct error){0})
                      : send_file(pending, &message.body);
        text_clear(&message.body);
    }
    return ok;
}

void measurer_run(struct measurer *measurer, const struct order *order,
                  const struct measurer_host *host, struct report *out)
{
    *out = (struct report){0};
    struct pending_order pending = {measurer, host, .is_abandoned = false};
    if (measurer->helper.pid == 0 || !send_and_await(&pending, order, out)) {
        process_stop(&measurer->helper);
        report_fault(out, pending.stopped_polls > MOST_STOPPED_POLLS
                              ? "the worker's helper process stayed frozen, as by SIGSTOP"
                              : "the worker lost its helper process, perhaps for lack of memory");
    } else if (pending.is_abandoned) {
        report_fault(out, "the measurement was abandoned");
    }
}
