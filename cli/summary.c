#include "cli/summary.h"

#include "cli/stores/source.h"
#include "cli/summary_task.h"
#include "cli/terminal.h"

static void suggest_lookup(const struct arguments *args, const struct spec *spec,
                           const struct task_status *task)
{
    struct strings words = {0};
    strings_add(&words, spec->path);
    if (arguments_has(args, "shape") || spec->shape_count > 1) {
        strings_add(&words, "--shape");
        strings_add_owned(&words, shape_json_text(task->shape));
    }
    if (arguments_has(args, "join")) {
        strings_add(&words, "--device");
        strings_add(&words, task->device);
    }
    char *line = strings_command_line(&words);
    char *source = source_option(args);
    fflush(stdout);
    terminal_say(stderr, "\nTo use the winner in %s:\n  tune best %s%s %s\n",
                 spec->command ? "a script" : "your compiler", line, source,
                 spec->command ? "--json" : "--cflags");
    terminal_say(stderr, "To see which knobs mattered:\n  tune show %s%s\n", line, source);
    free(source);
    free(line);
    strings_clear(&words);
}

static struct store *open_results(const struct arguments *args, const struct job_status *job,
                                  struct error *err)
{
    struct strings kernels = {0};
    for (size_t i = 0; i < job->task_count; i++) {
        if (!strings_contain(&kernels, job->tasks[i].kernel)) {
            strings_add(&kernels, job->tasks[i].kernel);
        }
    }
    struct store *store = source_open(args, kernels.items, kernels.count, err);
    strings_clear(&kernels);
    return store;
}

static const struct spec *spec_of(const struct submission *submission,
                                  const struct task_status *task)
{
    return submission && task->spec < submission->spec_count ? submission->specs[task->spec].spec
                                                             : NULL;
}

bool summary_print(const struct arguments *args, const struct submission *submission,
                   const struct job_status *job, struct error *err)
{
    if (job->task_count == 0) {
        return true;
    }
    struct store *store = open_results(args, job, err);
    bool as_json = arguments_has(args, "json");
    bool ok = store != NULL;
    for (size_t i = 0; ok && i < job->task_count; i++) {
        const struct task_status *task = &job->tasks[i];
        ok = !task->id || summarize_task(store, spec_of(submission, task), task, as_json, err);
    }
    const struct task_status *first = &job->tasks[0];
    if (ok && !as_json && first->best_config && !first->error && spec_of(submission, first)) {
        suggest_lookup(args, spec_of(submission, first), first);
    }
    store_close(store);
    return ok;
}
