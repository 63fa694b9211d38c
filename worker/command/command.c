#include "worker/command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/freeze.h"
#include "schema/records/shortage.h"
#include "worker/command/printed.h"
#include "worker/measure/diagnosis.h"

static const double LEAST_STEP_LIMIT_NS = 30e9; // For a check or a reset.

struct trial_folder {
    const struct command_job *job;
    const struct bundle *bundle;
    char *root;
    int lock; // On the root, to show that it is in use.
    char *folder;
    struct strings environment;
};

const char *command_port(void)
{
    const char *port = getenv("TUNE_PORT");
    return port ? port : "";
}

static bool trial_open(struct trial_folder *trial, struct error *err)
{
    const struct command_job *job = trial->job;
    if (!(trial->root = folder_make_scratch("tune-trial", err))) {
        return false;
    }
    trial->lock = open(trial->root, O_RDONLY | O_CLOEXEC);
    flock(trial->lock, LOCK_EX);
    trial->folder = path_join(trial->root, trial->bundle->folder ? trial->bundle->folder : ".");
    strings_add_owned(&trial->environment, xformat("TMPDIR=%s", trial->root));
    strings_add_owned(&trial->environment, xformat("PWD=%s", trial->folder));
    if (!trial->bundle->all_cores) {
        strings_add_owned(&trial->environment, xformat("OMP_NUM_THREADS=%u", job->threads));
    }
    strings_add_all(&trial->environment, &trial->bundle->environment);
    return folder_make(trial->folder, 0700, err) &&
           bundle_unpack(&job->shared->bundle, job->shared->fd, trial->root, err) &&
           bundle_unpack(trial->bundle, job->own->fd, trial->root, err);
}

static void trial_clear(struct trial_folder *trial)
{
    if (trial->root) {
        folder_remove(trial->root);
        close(trial->lock);
    }
    strings_clear(&trial->environment);
    free(trial->folder);
    free(trial->root);
}

// A program in the trial's folder is found there, with or without "./".
static struct strings resolve(const struct trial_folder *trial, const struct strings *step)
{
    struct strings port = {0};
    struct strings argv = {0};
    strings_add_owned(&port, xformat("TUNE_PORT=%s", command_port()));
    for (size_t i = 0; i < step->count; i++) {
        char *word = text_fill(step->items[i], &port);
        char *own = path_join(trial->folder, word);
        bool is_here = i == 0 && !strchr(word, '/') && file_exists(own) && access(own, X_OK) == 0;
        strings_add(&argv, is_here ? own : word);
        free(own);
        free(word);
    }
    strings_clear(&port);
    return argv;
}

static void replace_nuls(struct text *text)
{
    for (char *at = text->data; (at = memchr(at, '\0', text->data + text->length - at));) {
        *at = ' ';
    }
}

// An input error means that the program is the candidate's own, and cannot be started.
static bool take_step(const struct trial_folder *trial, const struct strings *step,
                      const char *input, double limit_ns, struct process_result *out,
                      struct error *err)
{
    struct strings argv = resolve(trial, step);
    const struct process_options options = {
        .argv = argv.items,
        .folder = trial->folder,
        .environment = trial->environment.items,
        .cpus = trial->job->cpus,
        .memory_limit = trial->job->memory_limit,
        .input = input,
        .output_limit = 4 << 20,
        .keeps_end = true,
        .timeout_s = limit_ns / 1e9,
        .may_stop = trial->job->may_stop,
        .is_timed = true,
    };
    bool ok = process_run(&options, out, err);
    bool is_own = strchr(step->items[0], '/') && step->items[0][0] != '/';
    if (!ok && is_own && (errno == ENOENT || errno == EACCES || errno == ENOEXEC)) {
        err->kind = ERROR_INPUT;
    }
    strings_clear(&argv);
    replace_nuls(&out->output);
    replace_nuls(&out->errors);
    *trial->job->was_frozen = out->was_frozen;
    *trial->job->is_sound &= !out->was_frozen;
    return ok && (!out->cancelled || error_failed(err, "the measurement was interrupted")) &&
           (!out->was_frozen || error_failed(err, FREEZE_MESSAGE));
}

static double step_limit_ns(const struct trial_folder *trial)
{
    return fmax(trial->job->timeout_ns, LEAST_STEP_LIMIT_NS);
}

static char *describe_failure(const char *who, const struct process_result *end)
{
    struct text message = {0};
    if (end->timed_out) {
        text_format(
            &message,
            "%s was still running after %s; if it needs longer, raise the spec's \"timeout\"", who,
            duration_text(end->wall_ns).text);
    } else if (end->signal) {
        text_format(&message, "%s ended on signal %d (%s)", who, end->signal,
                    strsignal(end->signal));
    } else {
        text_format(&message, "%s exited with status %d", who, end->exit_status);
    }
    diagnosis_quote(&end->output, &end->errors, &message);
    text_add(&message, bundle_advice(end->errors.data));
    return text_take(&message);
}

static bool reset_if_owed(const struct trial_folder *trial, struct error *err)
{
    struct process_result end = {0};
    bool *is_sound = trial->job->is_sound;
    if (*is_sound || trial->bundle->reset.count == 0) {
        return true;
    }
    if (take_step(trial, &trial->bundle->reset, NULL, step_limit_ns(trial), &end, err)) {
        *is_sound = end.exit_status == 0;
        char *message = describe_failure("\"reset\"", &end);
        error_set(err, ERROR_FAILED, "%s", message);
        free(message);
    }
    err->kind = ERROR_FAILED;
    process_result_clear(&end);
    return *is_sound;
}

// Takes the message.
static void set_failure(struct outcome *out, enum outcome_status status, char *message)
{
    out->status = status;
    outcome_set_message(out, message);
    free(message);
}

// Only the objective may be a number with no name.
static bool read_metrics(const struct bundle *bundle, const struct process_result *end,
                         char **metrics, struct error *why)
{
    for (size_t i = !bundle->objective.name; i <= bundle->metric_count; i++) {
        const struct bundle_reading *reading = i ? &bundle->metrics[i - 1] : &bundle->objective;
        double value = 0;
        if (!printed_number(end, reading, i == 0, &value, why)) {
            return false;
        }
        metrics_set(metrics, reading->name, value);
    }
    return true;
}

static void read_values(const struct bundle *bundle, const struct process_result *end,
                        struct outcome *out, char **checksum)
{
    struct error why;
    if (!read_metrics(bundle, end, &out->metrics, &why) ||
        (bundle->checksum.name && !(*checksum = printed_word(end, &bundle->checksum, &why)))) {
        struct text message = {0};
        text_add(&message, why.message);
        diagnosis_quote(&end->output, &end->errors, &message);
        set_failure(out, OUTCOME_WRONG, text_take(&message));
        return;
    }
    out->time_ns = end->wall_ns;
}

// The check reads the run's standard output.
static bool check(const struct trial_folder *trial, const struct process_result *run,
                  struct outcome *out, struct error *err)
{
    struct process_result end = {0};
    bool ok =
        take_step(trial, &trial->bundle->check, run->output.data, step_limit_ns(trial), &end, err);
    if (ok && end.exit_status != 0) {
        set_failure(out, OUTCOME_WRONG, describe_failure("\"check\"", &end));
    }
    process_result_clear(&end);
    return ok;
}

static bool run_and_judge(const struct trial_folder *trial, struct outcome *out, char **checksum,
                          struct error *err)
{
    const struct command_job *job = trial->job;
    bool to_cutoff = job->cutoff_ns > 0 && job->cutoff_ns < job->timeout_ns;
    double limit_ns = to_cutoff ? job->cutoff_ns : job->timeout_ns;
    struct process_result end;
    bool ok = take_step(trial, &trial->bundle->run, NULL, limit_ns, &end, err);
    *job->is_sound = ok && end.exit_status == 0 && !end.timed_out;
    if (ok && end.timed_out && to_cutoff) {
        set_failure(out, OUTCOME_SLOW,
                    xformat("stopped after %s, far behind the best", duration_text(limit_ns).text));
        out->time_ns = limit_ns;
    } else if (ok && !*job->is_sound) {
        set_failure(out, end.timed_out ? OUTCOME_TIMEOUT : OUTCOME_CRASH,
                    describe_failure("it", &end));
    } else if (ok) {
        read_values(trial->bundle, &end, out, checksum);
        ok = out->status != OUTCOME_OK || !trial->bundle->check.count ||
             check(trial, &end, out, err);
        *job->is_sound = out->status == OUTCOME_OK;
    }
    process_result_clear(&end);
    return ok;
}

static void note_full_disk(const struct trial_folder *trial, struct outcome *out)
{
    if (!outcome_has_time(out->status)) {
        set_failure(out, out->status, xformat("%s%s", out->message, shortage_of_disk(trial->root)));
    }
}

bool command_run(const struct command_job *job, struct outcome *out, char **checksum,
                 struct error *err)
{
    struct trial_folder trial = {.job = job, .bundle = &job->own->bundle};
    *checksum = NULL;
    outcome_set_message(out, NULL);
    out->status = OUTCOME_OK;
    bool ok = trial_open(&trial, err) && reset_if_owed(&trial, err) &&
              run_and_judge(&trial, out, checksum, err);
    if (ok) {
        note_full_disk(&trial, out);
        reset_if_owed(&trial, err); // If it fails, the next run tries again, and reports that.
    } else if (err->kind == ERROR_INPUT) {
        set_failure(out, OUTCOME_BUILD_ERROR, xformat("error: %s", err->message));
        ok = true;
    }
    trial_clear(&trial);
    return ok;
}
