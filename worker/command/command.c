#include "worker/command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/freeze.h"
#include "base/shortage.h"
#include "worker/command/printed.h"

static const double LEAST_STEP_LIMIT_NS = 30e9; // For a check or a reset.

struct site {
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

static bool site_open(struct site *site, struct error *err)
{
    const struct command_job *job = site->job;
    if (!(site->root = folder_make_scratch("tune-trial", err))) {
        return false;
    }
    site->lock = open(site->root, O_RDONLY | O_CLOEXEC);
    flock(site->lock, LOCK_EX);
    site->folder = path_join(site->root, site->bundle->folder ? site->bundle->folder : ".");
    strings_add_owned(&site->environment, xformat("TMPDIR=%s", site->root));
    strings_add_owned(&site->environment, xformat("PWD=%s", site->folder));
    if (!site->bundle->all_cores) {
        strings_add_owned(&site->environment, xformat("OMP_NUM_THREADS=%u", job->threads));
    }
    strings_add_all(&site->environment, &site->bundle->environment);
    return folder_make(site->folder, 0700, err) &&
           bundle_unpack(&job->shared->bundle, job->shared->fd, site->root, err) &&
           bundle_unpack(site->bundle, job->own->fd, site->root, err);
}

static void site_clear(struct site *site)
{
    if (site->root) {
        folder_remove(site->root);
        close(site->lock);
    }
    strings_clear(&site->environment);
    free(site->folder);
    free(site->root);
}

// A program in the trial's folder is found there, with or without "./".
static struct strings resolve(const struct site *site, const struct strings *step)
{
    struct strings port = {0};
    struct strings argv = {0};
    strings_add_owned(&port, xformat("TUNE_PORT=%s", command_port()));
    for (size_t i = 0; i < step->count; i++) {
        char *word = text_fill(step->items[i], &port);
        char *own = path_join(site->folder, word);
        bool is_here = i == 0 && !strchr(word, '/') && file_exists(own) && access(own, X_OK) == 0;
        strings_add(&argv, is_here ? own : word);
        free(own);
        free(word);
    }
    strings_clear(&port);
    return argv;
}

// An input error means that the program is the candidate's own, and cannot be started.
static bool take_step(const struct site *site, const struct strings *step, int input,
                      double limit_ns, struct program_end *out, struct error *err)
{
    struct strings argv = resolve(site, step);
    const struct process_options options = {.argv = argv.items,
                                            .folder = site->folder,
                                            .environment = site->environment.items,
                                            .cpus = site->job->cpus,
                                            .memory_limit = site->job->memory_limit};
    bool ok = program_time(&options, input, limit_ns, site->job->may_stop, out, err);
    bool is_own = strchr(step->items[0], '/') && step->items[0][0] != '/';
    if (!ok && is_own && (errno == ENOENT || errno == EACCES || errno == ENOEXEC)) {
        err->kind = ERROR_INPUT;
    }
    strings_clear(&argv);
    *site->job->was_frozen = out->was_frozen;
    *site->job->is_sound &= !out->was_frozen;
    return ok && (!out->was_frozen || error_failed(err, FREEZE_MESSAGE));
}

static double step_limit_ns(const struct site *site)
{
    return fmax(site->job->timeout_ns, LEAST_STEP_LIMIT_NS);
}

static char *describe_failure(const char *who, const struct program_end *end)
{
    struct text message = {0};
    text_format(&message, "%s ", who);
    program_explain(end, &message);
    text_add(&message,
             end->was_stopped ? "; if it needs longer, raise the spec's \"timeout\"" : "");
    program_quote(end, &message);
    text_add(&message, bundle_advice(end->errors.data));
    return text_take(&message);
}

static bool reset_if_owed(const struct site *site, struct error *err)
{
    struct program_end end = {0};
    bool *is_sound = site->job->is_sound;
    if (*is_sound || site->bundle->reset.count == 0) {
        return true;
    }
    if (take_step(site, &site->bundle->reset, -1, step_limit_ns(site), &end, err)) {
        *is_sound = end.status == 0;
        char *message = describe_failure("\"reset\"", &end);
        error_set(err, ERROR_FAILED, "%s", message);
        free(message);
    }
    err->kind = ERROR_FAILED;
    program_end_clear(&end);
    return *is_sound;
}

// Takes the message.
static void set_failure(struct outcome *out, enum outcome_status status, char *message)
{
    out->status = status;
    outcome_set_message(out, message);
    free(message);
}

static void read_values(const struct bundle *bundle, const struct program_end *end,
                        struct outcome *out, char **checksum)
{
    struct error why;
    double value = 0;
    if ((bundle->objective.name && !printed_number(end, &bundle->objective, &value, &why)) ||
        (bundle->checksum.name && !(*checksum = printed_word(end, &bundle->checksum, &why)))) {
        struct text message = {0};
        text_add(&message, why.message);
        program_quote(end, &message);
        set_failure(out, OUTCOME_WRONG, text_take(&message));
        return;
    }
    out->time_ns = end->wall_ns;
    if (bundle->objective.name) {
        metrics_set(&out->metrics, bundle->objective.name, value);
    }
}

// The check reads the run's standard output.
static bool check(const struct site *site, const struct program_end *run, struct outcome *out,
                  struct error *err)
{
    struct program_end end = {0};
    int input = file_in_memory(run->output.data, run->output.length);
    bool ok = (input >= 0 || error_errno(err, "keep the program's output")) &&
              take_step(site, &site->bundle->check, input, step_limit_ns(site), &end, err);
    if (ok && end.status != 0) {
        set_failure(out, OUTCOME_WRONG, describe_failure("\"check\"", &end));
    }
    program_end_clear(&end);
    close(input);
    return ok;
}

static bool run_and_judge(const struct site *site, struct outcome *out, char **checksum,
                          struct error *err)
{
    const struct command_job *job = site->job;
    bool to_cutoff = job->cutoff_ns > 0 && job->cutoff_ns < job->timeout_ns;
    double limit_ns = to_cutoff ? job->cutoff_ns : job->timeout_ns;
    struct program_end end;
    bool ok = take_step(site, &site->bundle->run, -1, limit_ns, &end, err);
    *job->is_sound = ok && end.status == 0 && !end.was_stopped;
    if (ok && end.was_stopped && to_cutoff) {
        set_failure(out, OUTCOME_SLOW,
                    xformat("stopped after %s, far behind the best", duration_text(limit_ns).text));
        out->time_ns = limit_ns;
    } else if (ok && !*job->is_sound) {
        set_failure(out, end.was_stopped ? OUTCOME_TIMEOUT : OUTCOME_CRASH,
                    describe_failure("it", &end));
    } else if (ok) {
        read_values(site->bundle, &end, out, checksum);
        ok = out->status != OUTCOME_OK || !site->bundle->check.count || check(site, &end, out, err);
        *job->is_sound = out->status == OUTCOME_OK;
    }
    program_end_clear(&end);
    return ok;
}

static void note_full_disk(const struct site *site, struct outcome *out)
{
    if (!outcome_has_time(out->status)) {
        set_failure(out, out->status, xformat("%s%s", out->message, shortage_of_disk(site->root)));
    }
}

bool command_run(const struct command_job *job, struct outcome *out, char **checksum,
                 struct error *err)
{
    struct site site = {.job = job, .bundle = &job->own->bundle};
    *checksum = NULL;
    outcome_set_message(out, NULL);
    out->status = OUTCOME_OK;
    bool ok = site_open(&site, err) && reset_if_owed(&site, err) &&
              run_and_judge(&site, out, checksum, err);
    if (ok) {
        note_full_disk(&site, out);
        reset_if_owed(&site, err); // If it fails, the next run tries again, and reports that.
    } else if (err->kind == ERROR_INPUT) {
        set_failure(out, OUTCOME_BUILD_ERROR, xformat("error: %s", err->message));
        ok = true;
    }
    site_clear(&site);
    return ok;
}
