// Runs a program to its end, and keeps what it prints.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/freeze.h"
#include "base/process.h"

enum {
    USUAL_POLL_MS = 20,
    TIMED_PIPE_SIZE = 1 << 20,
    MOST_LATE_READS = 64, // A process that left the group may go on writing for ever.
};

struct run {
    const struct process_options *options;
    struct process_result *result;
    struct process process;
    struct pollfd watched[3]; // The two pipes and, if it is timed, what SIGCHLD makes ready.
    struct freeze_watch watch;
    bool has_stopped; // As SIGCHLD has told.
};

// Reads from standard output, or with `stream` 1 from standard error. False if there was nothing.
static bool drain(struct run *run, int stream)
{
    struct pollfd *pipe = &run->watched[stream];
    struct text *into = stream ? &run->result->errors : &run->result->output;
    size_t limit = run->options->output_limit ? run->options->output_limit : 1 << 20;
    char chunk[65536];
    ssize_t got = pipe->fd >= 0 ? read(pipe->fd, chunk, sizeof chunk) : 0;
    if (got <= 0) {
        pipe->fd = got == 0 ? -1 : pipe->fd;
        return false;
    }
    if (run->options->keeps_end && into->length > 3 * limit) {
        memcpy(into->data + limit, into->data + into->length - limit, limit);
        into->length = 2 * limit;
    }
    size_t room = run->options->keeps_end ? SIZE_MAX : limit - into->length;
    text_add_bytes(into, chunk, (size_t)got < room ? (size_t)got : room);
    run->result->truncated |= stream == 0 && (size_t)got > room;
    return true;
}

// Keeps count of the time in which the program could not run, and stops it if timing is due.
static void count_stops(struct run *run, bool ended)
{
    const struct process_options *options = run->options;
    run->result->stopped_ms += freeze_watch_gap_ms(&run->watch);
    if (!ended && options->seat && cores_seat_is_due(options->seat)) {
        uint64_t started = clock_now_ms();
        kill(-run->process.pid, SIGSTOP);
        cores_seat_yield(options->seat, options->cancel);
        kill(-run->process.pid, SIGCONT);
        run->result->stopped_ms += clock_now_ms() - started;
        freeze_watch_gap_ms(&run->watch);
    }
}

static bool is_frozen(struct run *run, bool ended)
{
    bool is_timed = run->options->is_timed;
    if (is_timed && (run->result->stopped_ms || freeze_was_continued())) {
        return true;
    }
    pid_t pid = run->process.pid;
    return !run->options->may_stop &&
           (run->has_stopped || (is_timed && run->result->timed_out
                                     ? freeze_finds_stopped(pid)
                                     : !ended && freeze_watch_finds_stopped(&run->watch, pid)));
}

// False if a signal's handler interrupts.
static bool await_change(struct run *run, double left_ns)
{
    const struct process_options *options = run->options;
    int poll_ms = options->is_timed ? FREEZE_POLL_MS
                  : options->seat   ? CORES_POLL_MS
                                    : USUAL_POLL_MS;
    if (!options->is_timed && run->watched[0].fd < 0 && run->watched[1].fd < 0) {
        process_ended(&run->process, poll_ms);
        return true;
    }
    const struct timespec nap = {.tv_nsec = (long)fmin(left_ns, poll_ms * 1e6)};
    struct signalfd_siginfo change = {0};
    if (ppoll(run->watched, 3, &nap, NULL) < 0 ||
        (run->watched[2].revents && read(run->watched[2].fd, &change, sizeof change) < 0)) {
        return false;
    }
    run->has_stopped |= (pid_t)change.ssi_pid == run->process.pid && change.ssi_code == CLD_STOPPED;
    return true;
}

// Returns once the program has ended, or has to be killed.
static void collect(struct run *run, uint64_t start_ns, uint64_t watched_from_ns)
{
    const struct process_options *options = run->options;
    struct process_result *result = run->result;
    double limit_ns = options->timeout_s > 0 ? 1e9 * options->timeout_s : INFINITY;
    while (!result->cancelled && !(result->truncated && options->ends_at_limit)) {
        bool ended = process_ended(&run->process, 0);
        result->wall_ns = (double)(clock_now_ns() - start_ns);
        count_stops(run, ended);
        double ran_ns =
            (double)(run->watch.polled_ns - watched_from_ns) - 1e6 * (double)result->stopped_ms;
        result->timed_out = !ended && ran_ns >= limit_ns;
        result->was_frozen |= is_frozen(run, ended);
        result->cancelled = options->cancel && atomic_load(options->cancel);
        if (ended || result->timed_out || (options->is_timed && result->was_frozen)) {
            return;
        }
        for (int stream = 0; stream < 2; stream++) {
            if (run->watched[stream].revents) {
                drain(run, stream);
            }
        }
        result->cancelled |= !await_change(run, limit_ns - ran_ns) && options->is_timed;
    }
}

static void finish(struct run *run)
{
    int status = process_stop(&run->process);
    run->result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    run->result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    for (int stream = 0; stream < 2; stream++) {
        for (int reads = 0; reads < MOST_LATE_READS && drain(run, stream); reads++) {
        }
    }
}

static bool open_pipe(int *read_end, int *write_end, bool is_timed)
{
    int ends[2] = {-1, -1};
    bool ok = pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
    if (ok && is_timed) {
        fcntl(ends[0], F_SETPIPE_SZ, TIMED_PIPE_SIZE);
    }
    *read_end = ends[0];
    *write_end = ends[1];
    return ok;
}

// The input comes from a file, so that no pipe can fill while the program is writing.
static bool open_streams(const struct process_options *options, int ours[3], int theirs[3])
{
    sigset_t changes;
    sigemptyset(&changes);
    sigaddset(&changes, SIGCHLD);
    return open_pipe(&ours[0], &theirs[1], options->is_timed) &&
           open_pipe(&ours[1], &theirs[2], options->is_timed) &&
           (!options->is_timed || (ours[2] = signalfd(-1, &changes, SFD_CLOEXEC)) >= 0) &&
           (!options->input ||
            (theirs[0] = file_in_memory(options->input, strlen(options->input))) >= 0);
}

static void close_all(int fds[3])
{
    for (int i = 0; i < 3; i++) {
        close(fds[i]);
        fds[i] = -1;
    }
}

bool process_run(const struct process_options *options, struct process_result *result,
                 struct error *err)
{
    *result = (struct process_result){.exit_status = -1};
    text_add(&result->output, "");
    text_add(&result->errors, "");
    int ours[3] = {-1, -1, -1};
    int theirs[3] = {-1, -1, -1};
    bool ok = open_streams(options, ours, theirs) || error_errno(err, "run '%s'", options->argv[0]);
    const int streams[3] = {theirs[0], theirs[1], theirs[options->merge_errors ? 1 : 2]};
    if (options->is_timed) {
        freeze_was_continued(); // An earlier freeze is of no account.
    }
    struct run run = {options, result,
                      .watched = {{ours[0], POLLIN, 0}, {ours[1], POLLIN, 0}, {ours[2], POLLIN, 0}},
                      .watch = freeze_watch_begin()};
    uint64_t start_ns = clock_now_ns();
    ok = ok && process_start(&run.process, options, streams, err);
    int cause = errno;
    if (!options->is_timed) { // Else the pipes' closing would wake us before the program's end.
        close_all(theirs);
    }
    if (ok) {
        collect(&run, start_ns, run.watch.polled_ns);
        finish(&run);
    }
    close_all(theirs);
    close_all(ours);
    errno = cause;
    return ok;
}

void process_result_clear(struct process_result *result)
{
    text_clear(&result->output);
    text_clear(&result->errors);
}
