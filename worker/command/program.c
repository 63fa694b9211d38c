#include "worker/command/program.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/freeze.h"

enum {
    KEPT = 4 << 20, // Of a stream's start, and at least this much of its end.
    PIPE_SIZE = 1 << 20,
    QUOTED = 1000,
};

// False unless there was something to read.
static bool drain(struct pollfd *pipe, struct text *into)
{
    char chunk[65536];
    ssize_t got = pipe->fd >= 0 ? read(pipe->fd, chunk, sizeof chunk) : 0;
    if (got <= 0) {
        pipe->fd = got == 0 ? -1 : pipe->fd;
        return false;
    }
    if (into->length > (size_t)3 * KEPT) {
        memcpy(into->data + KEPT, into->data + into->length - KEPT, KEPT);
        into->length = (size_t)2 * KEPT;
    }
    text_add_bytes(into, chunk, got);
    return true;
}

struct timed_run {
    struct process process;
    struct pollfd watched[3]; // The two pipes, and a descriptor that SIGCHLD makes ready.
    uint64_t start_ns;
    double limit_ns;
    bool may_stop;
    bool has_stopped; // As SIGCHLD has told.
    struct freeze_watch watch;
};

static bool is_frozen(struct timed_run *run, bool ended, bool is_late)
{
    if (freeze_watch_gap_ms(&run->watch) || freeze_was_continued()) {
        return true;
    }
    pid_t pid = run->process.pid;
    return !run->may_stop &&
           (run->has_stopped || (is_late ? freeze_finds_stopped(pid)
                                         : !ended && freeze_watch_finds_stopped(&run->watch, pid)));
}

// False if a signal's handler interrupts.
static bool await_change(struct timed_run *run, double left_ns)
{
    const struct timespec nap = {.tv_nsec = (long)fmin(left_ns, FREEZE_POLL_MS * 1e6)};
    struct signalfd_siginfo change = {0};
    if (ppoll(run->watched, 3, &nap, NULL) < 0 ||
        (run->watched[2].revents && read(run->watched[2].fd, &change, sizeof change) < 0)) {
        return false;
    }
    run->has_stopped |= (pid_t)change.ssi_pid == run->process.pid && change.ssi_code == CLD_STOPPED;
    return true;
}

static bool await(struct timed_run *run, struct program_end *out)
{
    do {
        bool ended = process_ended(&run->process, 0);
        out->wall_ns = (double)(clock_now_ns() - run->start_ns);
        out->was_stopped = !ended && out->wall_ns >= run->limit_ns;
        out->was_frozen = is_frozen(run, ended, out->was_stopped);
        if (ended || out->was_stopped || out->was_frozen) {
            return true;
        }
        drain(&run->watched[0], &out->output);
        drain(&run->watched[1], &out->errors);
    } while (await_change(run, run->limit_ns - out->wall_ns));
    return false;
}

// A process that left the group may go on writing for ever.
static void finish_stream(struct pollfd *pipe, struct text *text)
{
    for (int reads = 0; reads < 64 && drain(pipe, text); reads++) {
    }
    for (char *at = text->data; (at = memchr(at, '\0', text->data + text->length - at));) {
        *at = ' ';
    }
}

static bool open_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
    return fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

bool program_time(const struct process_options *options, int input, double limit_ns, bool may_stop,
                  struct program_end *out, struct error *err)
{
    *out = (struct program_end){0};
    text_add(&out->output, "");
    text_add(&out->errors, "");
    sigset_t changes;
    sigemptyset(&changes);
    sigaddset(&changes, SIGCHLD);
    int fds[] = {-1, -1, -1, -1, signalfd(-1, &changes, SFD_CLOEXEC)};
    bool ok = (fds[4] >= 0 && open_pipe(&fds[0]) && open_pipe(&fds[2])) ||
              error_errno(err, "run '%s'", options->argv[0]);
    freeze_was_continued(); // An earlier freeze is of no account.
    struct timed_run run = {
        .watched = {{fds[0], POLLIN, 0}, {fds[2], POLLIN, 0}, {fds[4], POLLIN, 0}},
        .start_ns = clock_now_ns(),
        .limit_ns = limit_ns,
        .may_stop = may_stop,
        .watch = freeze_watch_begin(),
    };
    ok = ok && process_start(&run.process, options, (int[]){input, fds[1], fds[3]}, err) &&
         (await(&run, out) || error_failed(err, "the measurement was interrupted"));
    int cause = errno;
    out->status = process_stop(&run.process);
    finish_stream(&run.watched[0], &out->output);
    finish_stream(&run.watched[1], &out->errors);
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        close(fds[i]);
    }
    errno = cause;
    return ok;
}

void program_end_clear(struct program_end *end)
{
    text_clear(&end->output);
    text_clear(&end->errors);
}

void program_explain(const struct program_end *end, struct text *out)
{
    if (end->was_stopped) {
        text_format(out, "was still running after %s", duration_text(end->wall_ns).text);
    } else if (WIFSIGNALED(end->status)) {
        text_format(out, "ended on signal %d (%s)", WTERMSIG(end->status),
                    strsignal(WTERMSIG(end->status)));
    } else {
        text_format(out, "exited with status %d", WEXITSTATUS(end->status));
    }
}

static void quote_stream(const struct text *stream, struct text *out)
{
    size_t start = stream->length > QUOTED ? stream->length - QUOTED : 0;
    text_add(out, start ? "..." : "");
    text_add_printable(out, stream->data + start);
    text_add(out, stream->length && !text_ends_with(stream->data, "\n") ? "\n" : "");
}

void program_quote(const struct program_end *end, struct text *out)
{
    if (end->output.length || end->errors.length) {
        text_add(out, "\nIt printed:\n");
        quote_stream(&end->output, out);
        quote_stream(&end->errors, out);
        out->data[--out->length] = '\0';
    }
}
