#include "cli/stores/kernel_reports.h"

#include "cli/stores/source.h"
#include "cli/stores/stored_task_list.h"
#include "results/ship/kernel_ref.h"

static bool explain_none(const struct stored_task_filter *filter, size_t stale, struct error *err)
{
    if (stale > 0) {
        error_set(err, ERROR_NO_ANSWER,
                  "the only results are stale, as after a change to the kernel: tune it again, or "
                  "give its NAME in place of its spec to see the last version's");
    } else {
        error_set(err, ERROR_NO_ANSWER, "there are no results%s",
                  filter->id || filter->device || filter->shape.count
                      ? " that match --shape, --device or --task"
                      : "");
    }
    return false;
}

// `asked` may be null.
static bool check_pareto(const struct kernel_report *report, const char *asked, struct error *err)
{
    struct strings known = {0};
    bool has_front = false;
    for (size_t i = 0; asked && i < report->task_count; i++) {
        const struct study *study = report->tasks[i].study;
        has_front |= study && study->fronts.count > 0;
        for (size_t j = 0; study && j <= study->table.metric_count; j++) {
            strings_add_unique(&known, j ? study->table.metrics[j - 1].name : "time");
        }
    }
    char *list = strings_join(&known, ", ");
    bool ok = has_front || known.count == 0 ||
              error_input(err, "--pareto: '%s' does not give two of %s's metrics, which are %s",
                          asked, report->kernel, list);
    free(list);
    strings_clear(&known);
    return ok;
}

static bool read_each(struct store *store, const struct kernel_refs *kernels,
                      struct kernel_report_request *request,
                      void (*take)(void *context, const struct kernel_report *report),
                      void *context, struct error *err)
{
    size_t tasks = 0;
    size_t stale = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < kernels->names.count; i++) {
        struct kernel_report report;
        request->subject = kernel_ref_subject(&kernels->items[i], NULL);
        ok = kernel_report_read(&report, store, request, err);
        ok = ok && check_pareto(&report, request->pareto, err);
        if (ok && report.task_count > 0) {
            take(context, &report);
        }
        tasks += report.task_count;
        stale += report.stale;
        kernel_report_clear(&report);
    }
    return ok && (tasks > 0 || explain_none(&request->filter, stale, err));
}

bool kernel_reports_read(const struct arguments *args, struct kernel_report_request request,
                         void (*take)(void *context, const struct kernel_report *report),
                         void *context, struct error *err)
{
    char *join = arguments_has(args, "join") ? source_option(args) : NULL;
    request.join = join;
    request.pareto = arguments_text(args, "pareto", NULL);
    struct kernel_refs kernels;
    struct store *store = NULL;
    bool ok =
        kernel_refs_read(&kernels, &args->operands, kernel_options(args), err) &&
        stored_task_filter_read(&request.filter, args, err) &&
        (store = source_open_for_lookup(args, kernels.names.items, kernels.names.count, err)) &&
        kernel_refs_default_to_all(&kernels, store, err) &&
        read_each(store, &kernels, &request, take, context, err);
    if (!ok && store && err->kind == ERROR_NO_ANSWER) {
        source_suggest_list(args, err);
    }
    store_close(store);
    shape_clear(&request.filter.shape);
    kernel_refs_clear(&kernels);
    free(join);
    return ok;
}
