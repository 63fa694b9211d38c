#include "cli/stores/kernel_reports.h"

#include "cli/stores/kernel_operand.h"
#include "cli/stores/source.h"

struct survey {
    const struct kernel_report_reader *reader;
    struct store *store;
    struct kernel_report_request request;
    size_t tasks;
    size_t stale;
};

static bool read_kernel(struct survey *survey, const struct kernel_operand *kernel,
                        struct error *err)
{
    struct kernel_report kernel_report;
    survey->request.subject = kernel_operand_subject(kernel, NULL);
    bool ok = kernel_report_read(&kernel_report, survey->store, &survey->request, err);
    if (ok && kernel_report.task_count > 0) {
        survey->reader->take(survey->reader->context, &kernel_report);
    }
    survey->tasks += kernel_report.task_count;
    survey->stale += kernel_report.stale;
    kernel_report_clear(&kernel_report);
    return ok;
}

static bool read_kernels(struct survey *survey, const struct kernel_operands *named,
                         struct error *err)
{
    struct strings all = {0};
    bool ok = named->names.count > 0 || store_kernels(survey->store, &all, err);
    for (size_t i = 0; ok && i < named->names.count; i++) {
        ok = read_kernel(survey, &named->items[i], err);
    }
    for (size_t i = 0; ok && i < all.count; i++) {
        ok = read_kernel(survey, &(struct kernel_operand){.name = all.items[i]}, err);
    }
    strings_clear(&all);
    return ok;
}

static bool explain_none(const struct survey *survey, struct error *err)
{
    const struct stored_task_filter *filter = &survey->request.filter;
    if (survey->stale > 0) {
        error_set(err, ERROR_NO_ANSWER,
                  "the only results are stale, as after a change to the kernel: tune it again, or "
                  "give its NAME in place of its spec to see the last version's");
    } else {
        error_set(err, ERROR_NO_ANSWER, "there are no results%s; `tune list` shows what there is",
                  filter->id || filter->device || filter->shape.count
                      ? " that match --shape, --device or --task"
                      : "");
    }
    return false;
}

bool kernel_reports_read(const struct arguments *args, const struct kernel_report_reader *reader,
                         struct error *err)
{
    char *source = source_option(args);
    struct survey survey = {
        .reader = reader,
        .request.filter.id = arguments_integer(args, "task", 0),
        .request.filter.device = arguments_text(args, "device", NULL),
        .request.filter.with_history = arguments_has(args, "task"),
        .request.top = reader->top,
        .request.most_full = reader->most_full,
        .request.join = arguments_has(args, "join") ? source : NULL,
    };
    struct kernel_operands kernels;
    bool ok = kernel_operands_read(&kernels, args, err) &&
              shape_parse(&survey.request.filter.shape, arguments_text(args, "shape", ""), err) &&
              (survey.store =
                   source_open_for_lookup(args, kernels.names.items, kernels.names.count, err)) &&
              read_kernels(&survey, &kernels, err) &&
              (survey.tasks > 0 || explain_none(&survey, err));
    store_close(survey.store);
    shape_clear(&survey.request.filter.shape);
    kernel_operands_clear(&kernels);
    free(source);
    return ok;
}
