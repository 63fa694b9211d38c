// Runs a program to its end, and keeps what it prints.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/freeze.h"
#include "base/process.h"

// Reads what is ready. False at the end of the stream.
static bool drain(int fd, struct text *into, size_t limit, bool *truncated)
{
    char chunk[16384];
    ssize_t got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
    if (got > 0) {
        size_t room = limit - into->length;
        text_add_bytes(into, chunk, (size_t)got < room ? (size_t)got : room);
        *truncated = *truncated || (size_t)got > room;
    }
    return got > 0;
}

// Returns for how many milliseconds.
static uint64_t stop_for_timing(const struct process *process,
                                const struct process_options *options)
{
    uint64_t started = clock_now_ms();
    kill(-process->pid, SIGSTOP);
    cores_seat_yield(options->seat, options->cancel);
    kill(-process->pid, SIGCONT);
    return clock_now_ms() - started;
}

// Keeps count of the time in which the program could not run, and stops it if timing is due.
static void tend(const struct process *process, const struct process_options *options,
                 struct freeze_watch *watch, struct process_result *result)
{
    result->stopped_ms += freeze_watch_gap_ms(watch);
    result->was_frozen |= freeze_watch_finds_stopped(watch, process->pid);
    if (options->seat && cores_seat_is_due(options->seat)) {
        result->stopped_ms += stop_for_timing(process, options);
        freeze_watch_gap_ms(watch);
    }
}

// Returns once the program has ended and its pipes are empty, or it has to be killed.
static void collect(const struct process *process, const struct process_options *options,
                    struct pollfd pipes[2], struct process_result *result)
{
    int poll_ms = options->seat ? CORES_POLL_MS : 20;
    size_t limit = options->output_limit ? options->output_limit : 1 << 20;
    struct freeze_watch watch = freeze_watch_begin();
    uint64_t started_ns = watch.polled_ns;
    bool ended = false;
    for (;;) {
        bool open = pipes[0].fd >= 0 || pipes[1].fd >= 0;
        int ready = open ? poll(pipes, 2, ended ? 0 : poll_ms) : 0;
        for (int i = 0; ready > 0 && i < 2; i++) {
            if (pipes[i].revents && !drain(pipes[i].fd, i ? &result->errors : &result->output,
                                           limit, i ? &(bool){false} : &result->truncated)) {
                pipes[i].fd = -1;
            }
        }
        if (ended && ready == 0) {
            return;
        }
        if (!ended && process_ended(process, open ? 0 : poll_ms)) {
            ended = true;
            kill(-process->pid, SIGKILL);
        }
        if (!ended) {
            tend(process, options, &watch, result);
        }
        double ran_ms = (double)(watch.polled_ns - started_ns) / 1e6 - (double)result->stopped_ms;
        result->cancelled = options->cancel && atomic_load(options->cancel);
        result->timed_out = !ended && options->timeout_s > 0 && ran_ms > 1000 * options->timeout_s;
        if (result->cancelled || result->timed_out ||
            (result->truncated && options->ends_at_limit)) {
            return;
        }
    }
}

bool process_run(const struct process_options *options, struct process_result *result,
                 struct error *err)
{
    *result = (struct process_result){.exit_status = -1};
    text_add(&result->output, "");
    text_add(&result->errors, "");
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    // From a file, so that no pipe can fill while the program is writing.
    int input = file_in_memory(options->input, options->input ? strlen(options->input) : 0);
    bool ok = (input >= 0 && pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0) ||
              error_errno(err, "run '%s'", options->argv[0]);
    struct process process = {0};
    const int streams[3] = {input, output[1], options->merge_errors ? output[1] : errors[1]};
    ok = ok && process_start(&process, options, streams, err);
    int cause = errno;
    close(input);
    close(output[1]);
    close(errors[1]);
    if (ok) {
        struct pollfd pipes[2] = {{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}};
        collect(&process, options, pipes, result);
        int status = process_stop(&process);
        result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    close(output[0]);
    close(errors[0]);
    errno = cause;
    return ok;
}

void process_result_clear(struct process_result *result)
{
    text_clear(&result->output);
    text_clear(&result->errors);
}
