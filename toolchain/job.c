#include "toolchain/job.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/capacity.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/shortage.h"
#include "schema/records/outcome.h"

enum {
    NICENESS = 5,
    MAX_MESSAGES = 64 << 10,
};

#define MEMORY_CAP (UINT64_C(4) << 30)

bool job_begin(struct job *job, const struct spec *spec, const char *parent,
               const struct build_place *place, struct build *out)
{
    *out = (struct build){.status = BUILD_DONE};
    text_add(&out->commands, "");
    text_add(&out->output, "");
    *job = (struct job){.spec = spec,
                        .place = place,
                        .folder = path_join(parent, "XXXXXX"),
                        .deadline_ms = clock_now_ms() + (uint64_t)(1000 * spec->build_timeout_s),
                        .out = out};
    if (!mkdtemp(job->folder)) {
        job_fail(job, BUILD_FAULT, "make a folder in '%s': %s", parent, strerror(errno));
        xstrset(&job->folder, NULL);
        return false;
    }
    return true;
}

void job_end(struct job *job)
{
    const char *note =
        job->folder && job->out->status == BUILD_ERROR ? shortage_of_disk(job->folder) : "";
    if (*note) { // It goes first, since a long message is cut short.
        job_fail(job, BUILD_ERROR, "%s", note + strspn(note, "\n"));
    }
    if (job->folder) {
        folder_remove(job->folder);
    }
    xstrset(&job->folder, NULL);
}

bool job_fail(struct job *job, enum build_status status, const char *format, ...)
{
    char message[OUTCOME_MAX_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    struct text output = {0};
    text_format(&output, "%s\n%s", message, job->out->output.data);
    text_clear(&job->out->output);
    job->out->output = output;
    job->out->status = status;
    return false;
}

char *job_path(const struct job *job, const char *name)
{
    return path_join(job->folder, name);
}

bool job_write(struct job *job, const char *path, const char *contents)
{
    struct error err;
    return file_write(path, contents, strlen(contents), 0666, &err) ||
           job_fail(job, BUILD_FAULT, "%s", err.message);
}

static bool check_ending(struct job *job, const struct process_options *options,
                         const struct process_result *result)
{
    const char *program = options->argv[0];
    if (result->cancelled) {
        return job_fail(job, BUILD_FAULT, "the build was cancelled");
    }
    if (result->timed_out && job->was_frozen) {
        return job_fail(job, BUILD_FAULT, "%s was stopped by a signal, and ran out of time",
                        program);
    }
    if (result->timed_out) {
        return job_fail(job, BUILD_TIMEOUT, "the build exceeded \"build_timeout\" (%g s) in %s",
                        job->spec->build_timeout_s, program);
    }
    if (result->truncated && options->ends_at_limit) {
        return job_fail(job, BUILD_ERROR, "%s wrote more than %zu MiB", program,
                        options->output_limit >> 20);
    }
    int signal = result->signal;
    if (signal) {
        bool from_outside = signal == SIGKILL || signal == SIGTERM || signal == SIGINT ||
                            signal == SIGHUP || signal == SIGXFSZ;
        return job_fail(job, from_outside ? BUILD_FAULT : BUILD_ERROR, "%s ended on signal %d (%s)",
                        program, signal, strsignal(signal));
    }
    return true;
}

bool job_run(struct job *job, const struct process_options *options, struct process_result *result)
{
    struct strings environment = {0};
    strings_add_owned(&environment, xformat("TMPDIR=%s", job->folder));
    // Messages are read, to tell whose fault a failure is, so they must be in English.
    strings_add(&environment, "LANGUAGE=C");
    strings_add(&environment, "PYTHONDONTWRITEBYTECODE=1");
    if (job->environment) {
        strings_add_all(&environment, job->environment);
    }
    uint64_t now_ms = clock_now_ms();
    uint64_t left_ms = job->deadline_ms > now_ms ? job->deadline_ms - now_ms : 1;

    struct process_options placed = *options;
    placed.folder = job->workplace ? job->workplace : job->spec->folder;
    placed.environment = environment.items;
    placed.cpus = job->place->cpus;
    placed.cancel = job->place->cancel;
    placed.seat = job->place->seat;
    placed.memory_limit = MEMORY_CAP;
    placed.niceness = NICENESS;
    placed.timeout_s = (double)left_ms / 1000;

    struct error err;
    bool started = process_run(&placed, result, &err);
    job->deadline_ms += result->stopped_ms;
    job->was_frozen |= result->was_frozen;
    strings_clear(&environment);
    return started ? check_ending(job, options, result)
                   : job_fail(job, BUILD_FAULT, "%s", err.message);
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

bool job_run_tool(struct job *job, const struct strings *argv)
{
    const size_t COMPILER_PROCESSES = 3; // gcc sleeps, for long and in silence, if it cannot fork.
    struct error err;
    if (!capacity_check(COMPILER_PROCESSES, 0, &err)) {
        return job_fail(job, BUILD_FAULT, "run '%s': %s", argv->items[0], err.message);
    }
    const struct process_options options = {
        .argv = argv->items, .merge_errors = true, .output_limit = MAX_MESSAGES};
    struct process_result result;
    bool ok = job_run(job, &options, &result);
    text_add(&job->out->output, result.output.data);
    if (ok && result.exit_status != 0) {
        // A wrapper script reports a missing or a killed compiler as a shell does.
        int status = result.exit_status;
        bool fault = status == 127 || status == 128 + SIGKILL || status == 128 + SIGTERM ||
                     blames_surroundings(result.output.data);
        job->out->status = fault ? BUILD_FAULT : BUILD_ERROR;
        if (!result.output.length) {
            text_format(&job->out->output, "%s exited with status %d\n", argv->items[0], status);
        }
        ok = false;
    }
    process_result_clear(&result);
    return ok;
}

void job_record(struct job *job, const struct strings *argv)
{
    char *line = strings_command_line(argv);
    text_format(&job->out->commands, "%s\n", line);
    free(line);
}

struct job_mark job_mark(const struct job *job)
{
    return (struct job_mark){job->out->commands.length, job->out->output.length};
}

static void cut(struct text *text, size_t length)
{
    text->length = length;
    text->data[length] = '\0';
}

bool job_undo(struct job *job, struct job_mark mark)
{
    if (job->out->status != BUILD_ERROR) {
        return false;
    }
    job->out->status = BUILD_DONE;
    cut(&job->out->commands, mark.commands);
    cut(&job->out->output, mark.output);
    return true;
}
