#include "cli/command.h"
#include "cli/stores/export_tasks.h"
#include "cli/stores/source.h"
#include "space/spec/secrets.h"

// One pass over the chosen tasks' results, in the order that they arrived.
struct pass {
    const struct export_tasks *tasks;
    void (*take)(void *writer, const struct exported_result *result);
    void *writer;
    struct original *original; // Null if `take` needs none.
    struct redaction redaction;
    bool failed;
    struct error *err;
};

static bool pass_trial(void *context, const struct trial_record *trial)
{
    struct pass *pass = context;
    struct exported_result result = {.task = export_tasks_find(pass->tasks, trial->task),
                                     .trial = trial};
    if (!result.task) {
        return true;
    }
    struct trial_record masked = *trial; // Earlier releases stored messages as they came.
    if (trial->outcome.message && !result.task->origin) {
        redaction_set(&pass->redaction, result.task->spec);
        masked.outcome.message = redaction_mask(&pass->redaction, trial->outcome.message);
        result.trial = &masked;
    }
    result.audited = export_tasks_audited(pass->tasks, result.task, trial);
    if (result.task->origin && pass->original) {
        result.original = pass->original;
        pass->failed = !original_read(pass->original, result.task, trial, pass->err);
    }
    if (!pass->failed) {
        pass->take(pass->writer, &result);
    }
    return !pass->failed && !ferror(stdout);
}

static bool pass_run(struct pass *pass, struct store *store)
{
    int64_t only = pass->tasks->count == 1 ? pass->tasks->items[0].id : 0;
    return store_each_trial(store, only, TRIALS_BY_ARRIVAL, pass_trial, pass, pass->err) &&
           !pass->failed;
}

static bool write_tasks(struct store *store, const struct export_tasks *tasks,
                        const struct writer_ops *format, struct error *err)
{
    struct original original = {0};
    struct pass pass = {tasks, format->survey, format->open(stdout), .err = err};
    bool ok = !format->survey || pass_run(&pass, store);
    pass.take = format->write;
    pass.original = format->needs_originals ? &original : NULL;
    ok = ok && pass_run(&pass, store);
    format->close(pass.writer);
    original_clear(&original);
    redaction_clear(&pass.redaction);
    if (ok && tasks->left_out) {
        fprintf(stderr, "left out %zu %s that did not come from %s\n", tasks->left_out,
                tasks->left_out == 1 ? "task" : "tasks", format->only_from->title);
    }
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    const struct writer_ops *format = writer_find(arguments_text(args, "format", NULL), err);
    struct kernel_operands kernels = {0};
    struct store *store = format && kernel_operands_read(&kernels, args, err)
                              ? source_open(args, kernels.names.items, kernels.names.count, err)
                              : NULL;
    struct export_tasks tasks = {0};
    bool ok = store && store_begin(store, err) &&
              export_tasks_choose(&tasks, store, kernels.items, args, format, err) &&
              write_tasks(store, &tasks, format, err) && store_commit(store, err);
    export_tasks_clear(&tasks);
    store_close(store);
    kernel_operands_clear(&kernels);
    return ok;
}

const struct command command_export = {
    .name = "export",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "[SPEC|NAME]",
            .max_operands = 1,
            .summary = "Print results as T4, an AutoTVM log or CSV.",
            .details =
                "NAME takes a kernel's current tasks; with none, the whole store is written. A T4\n"
                "file holds one task, and `tune replay` reads it. Other readers see a slow trial\n"
                "as a timeout. An AutoTVM log holds the lines that were imported, byte for byte.\n"
                "In CSV, text that a spreadsheet would run as a formula gets an apostrophe first.",
            .example = "tune export sgemm --shape M=768 --format t4 > sgemm.t4.json",
            .options =
                (const struct option[]){
                    {"format", OPTION_TEXT, "NAME", "t4, autotvm or csv"},
                    OPTION_DB,
                    OPTION_JOIN,
                    {"shape", OPTION_TEXT, "M=64,N=64", "only shapes with these values"},
                    {"device", OPTION_TEXT, "NAME", "only devices with this in their name"},
                    {"task", OPTION_COUNT, "N", "only the task with this number"},
                    {0},
                },
        },
    .run = run,
};
