#include "worker/runners/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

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

// `watched` holds the two pipes, and a descriptor that SIGCHLD makes ready.
static bool await(const struct process *process, struct pollfd watched[3], uint64_t start_ns,
                  double limit_ns, struct program_end *out)
{
    for (;;) {
        bool ended = process_ended(process, 0);
        out->wall_ns = (double)(clock_now_ns() - start_ns);
        out->was_stopped = !ended && out->wall_ns >= limit_ns;
        if (ended || out->was_stopped) {
            return true;
        }
        drain(&watched[0], &out->output);
        drain(&watched[1], &out->errors);
        uint64_t left_ns = (uint64_t)(limit_ns - out->wall_ns);
        const struct timespec left = {(time_t)(left_ns / 1000000000), (long)(left_ns % 1000000000)};
        struct signalfd_siginfo change;
        if (ppoll(watched, 3, &left, NULL) < 0 ||
            (watched[2].revents && read(watched[2].fd, &change, sizeof change) < 0)) {
            return false;
        }
    }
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

bool program_time(const struct process_options *options, int input, double limit_ns,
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
    struct pollfd watched[] = {{fds[0], POLLIN, 0}, {fds[2], POLLIN, 0}, {fds[4], POLLIN, 0}};
    struct process process = {0};
    uint64_t start_ns = clock_now_ns();
    ok = ok && process_start(&process, options, (int[]){input, fds[1], fds[3]}, err) &&
         (await(&process, watched, start_ns, limit_ns, out) ||
          error_failed(err, "the measurement was interrupted"));
    int cause = errno;
    out->status = process_stop(&process);
    finish_stream(&watched[0], &out->output);
    finish_stream(&watched[1], &out->errors);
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
