#include "toolchain/attempt.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/capacity.h"
#include "base/clock.h"
#include "base/file.h"
#include "schema/records/outcome.h"
#include "schema/records/shortage.h"

enum {
    NICENESS = 5,
    MAX_MESSAGES = 64 << 10,
};

#define MEMORY_CAP (UINT64_C(4) << 30)

bool attempt_begin(struct attempt *attempt, const struct spec *spec, const char *parent,
                   const struct build_place *place, struct build *out)
{
    *out = (struct build){.status = BUILD_DONE};
    text_add(&out->commands, "");
    text_add(&out->output, "");
    *attempt =
        (struct attempt){.spec = spec,
                         .place = place,
                         .folder = path_join(parent, "XXXXXX"),
                         .deadline_ms = clock_now_ms() + (uint64_t)(1000 * spec->build_timeout_s),
                         .out = out};
    if (!mkdtemp(attempt->folder)) {
        attempt_fail(attempt, BUILD_FAULT, "make a folder in '%s': %s", parent, strerror(errno));
        xstrset(&attempt->folder, NULL);
        return false;
    }
    return true;
}

void attempt_end(struct attempt *attempt)
{
    const char *note = attempt->folder && attempt->out->status == BUILD_ERROR
                           ? shortage_of_disk(attempt->folder)
                           : "";
    if (*note) { // It goes first, since a long message is cut short.
        attempt_fail(attempt, BUILD_ERROR, "%s", note + strspn(note, "\n"));
    }
    if (attempt->folder) {
        folder_remove(attempt->folder);
    }
    xstrset(&attempt->folder, NULL);
}

bool attempt_fail(struct attempt *attempt, enum build_status status, const char *format, ...)
{
    char message[OUTCOME_MAX_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    struct text output = {0};
    text_format(&output, "%s\n%s", message, attempt->out->output.data);
    text_clear(&attempt->out->output);
    attempt->out->output = output;
    attempt->out->status = status;
    return false;
}

char *attempt_path(const struct attempt *attempt, const char *name)
{
    return path_join(attempt->folder, name);
}

bool attempt_write(struct attempt *attempt, const char *path, const char *contents)
{
    struct error err;
    return file_write(path, contents, strlen(contents), 0666, &err) ||
           attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
}

static bool check_ending(struct attempt *attempt, const struct process_options *options,
                         const struct process_result *result)
{
    const char *program = options->argv[0];
    if (result->cancelled) {
        return attempt_fail(attempt, BUILD_FAULT, "the build was cancelled");
    }
    if (result->timed_out && attempt->was_frozen) {
        return attempt_fail(attempt, BUILD_FAULT, "%s was stopped by a signal, and ran out of time",
                            program);
    }
    if (result->timed_out) {
        return attempt_fail(attempt, BUILD_TIMEOUT,
                            "the build exceeded \"build_timeout\" (%g s) in %s",
                            attempt->spec->build_timeout_s, program);
    }
    if (result->truncated && options->ends_at_limit) {
        return attempt_fail(attempt, BUILD_ERROR, "%s wrote more than %zu MiB", program,
                            options->output_limit >> 20);
    }
    int signal = result->signal;
    if (signal) {
        bool from_outside = signal == SIGKILL || signal == SIGTERM || signal == SIGINT ||
                            signal == SIGHUP || signal == SIGXFSZ;
        return attempt_fail(attempt, from_outside ? BUILD_FAULT : BUILD_ERROR,
                            "%s ended on signal %d (%s)", program, signal, strsignal(signal));
    }
    return true;
}

bool attempt_run(struct attempt *attempt, const struct process_options *options,
                 struct process_result *result)
{
    struct strings environment = {0};
    strings_format(&environment, "TMPDIR=%s", attempt->folder);
    // Messages are read, to tell whose fault a failure is, so they must be in English.
    strings_add(&environment, "LANGUAGE=C");
    strings_add(&environment, "PYTHONDONTWRITEBYTECODE=1");
    if (attempt->environment) {
        strings_add_all(&environment, attempt->environment);
    }
    uint64_t now_ms = clock_now_ms();
    uint64_t left_ms = attempt->deadline_ms > now_ms ? attempt->deadline_ms - now_ms : 1;

    struct process_options placed = *options;
    placed.folder = attempt->workplace ? attempt->workplace : attempt->spec->folder;
    placed.environment = environment.items;
    placed.cpus = attempt->place->cpus;
    placed.cancel = attempt->place->cancel;
    placed.seat = attempt->place->seat;
    placed.memory_limit = MEMORY_CAP;
    placed.niceness = NICENESS;
    placed.timeout_s = (double)left_ms / 1000;

    struct error err;
    bool started = process_run(&placed, result, &err);
    attempt->deadline_ms += result->stopped_ms;
    attempt->was_frozen |= result->was_frozen;
    strings_clear(&environment);
    return started ? check_ending(attempt, options, result)
                   : attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
}

// What gcc, clang and binutils say when the machine lets them down.
static bool blames_surroundings(const char *messages)
{
    static const char *const signs[] = {
        ": No space left on device",
        ": Disk quota exceeded",
        "'No space left on device'",
        "File size limit exceeded",
        ": Resource temporarily unavailable",
        ": Too many open files",
        "error: cannot execute '",
        "error: cannot execute \u2018",
        "Killed signal terminated program",
        "Terminated signal terminated program",
        "Interrupt signal terminated program",
        "terminated with signal 9 ",
        "terminated with signal 15 ",
        "unable to execute command: Killed",
        "unable to execute command: Terminated",
        "unable to execute command: Executable",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(messages, signs[i])) {
            return true;
        }
    }
    return false;
}

bool attempt_run_tool(struct attempt *attempt, const struct strings *argv)
{
    const size_t COMPILER_PROCESSES = 3; // gcc sleeps, for long and in silence, if it cannot fork.
    struct error err;
    if (!capacity_check(COMPILER_PROCESSES, 0, &err)) {
        return attempt_fail(attempt, BUILD_FAULT, "run '%s': %s", argv->items[0], err.message);
    }
    const struct process_options options = {
        .argv = argv->items, .merge_errors = true, .output_limit = MAX_MESSAGES};
    struct process_result result;
    bool ok = attempt_run(attempt, &options, &result);
    text_add(&attempt->out->output, result.output.data);
    if (ok && result.exit_status != 0) {
        // A wrapper script reports a missing or a killed compiler as a shell does.
        int status = result.exit_status;
        bool fault = status == 127 || status == 128 + SIGKILL || status == 128 + SIGTERM ||
                     blames_surroundings(result.output.data);
        attempt->out->status = fault ? BUILD_FAULT : BUILD_ERROR;
        if (!result.output.length) {
            text_format(&attempt->out->output, "%s exited with status %d\n", argv->items[0],
                        status);
        }
        ok = false;
    }
    process_result_clear(&result);
    return ok;
}

void attempt_record(struct attempt *attempt, const struct strings *argv)
{
    char *line = strings_command_line(argv);
    text_format(&attempt->out->commands, "%s\n", line);
    free(line);
}

struct attempt_mark attempt_mark(const struct attempt *attempt)
{
    return (struct attempt_mark){attempt->out->commands.length, attempt->out->output.length};
}

static void cut(struct text *text, size_t length)
{
    text->length = length;
    text->data[length] = '\0';
}

bool attempt_undo(struct attempt *attempt, struct attempt_mark mark)
{
    if (attempt->out->status != BUILD_ERROR) {
        return false;
    }
    attempt->out->status = BUILD_DONE;
    cut(&attempt->out->commands, mark.commands);
    cut(&attempt->out->output, mark.output);
    return true;
}
