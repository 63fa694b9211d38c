#include "results/report/export.h"
#include "cli/command.h"
#include "cli/stores/source.h"
#include "cli/stores/stored_task_list.h"
#include "results/ship/kernel_ref.h"

static bool export(struct store *store, const struct kernel_ref *kernel,
                   const struct writer_ops *format, const struct arguments *args, struct error *err)
{
    struct export_request request = {kernel_ref_subject(kernel, NULL), .format = format,
                                     .out = stdout};
    bool ok = stored_task_filter_read(&request.filter, args, err);
    request.filter.with_history |= !kernel->name && !format->holds_one_task;
    size_t left_out = 0;
    if (ok && !(ok = export_write(store, &request, &left_out, err)) && err->kind != ERROR_FAILED) {
        source_suggest_list(args, err);
    }
    if (ok && left_out) {
        fprintf(stderr, "left out %zu %s that did not come from %s\n", left_out,
                left_out == 1 ? "task" : "tasks", format->only_from->title);
    }
    shape_clear(&request.filter.shape);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    const struct writer_ops *format = writer_find(arguments_text(args, "format", NULL), err);
    struct kernel_refs kernels = {0};
    struct store *store = NULL;
    bool ok = format && kernel_refs_read(&kernels, &args->operands, kernel_options(args), err) &&
              (store = source_open(args, kernels.names.items, kernels.names.count, err)) &&
              export(store, kernels.items, format, args, err);
    store_close(store);
    kernel_refs_clear(&kernels);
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
                    OPTIONS_SOURCE,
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
