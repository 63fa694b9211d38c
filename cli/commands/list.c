#include "cli/command.h"
#include "cli/stores/source.h"
#include "cli/stores/stored_task_list.h"
#include "results/ship/kernel_ref.h"

static bool list_stored_task(void *listing, const struct stored_task *stored, struct error *err)
{
    (void)err;
    stored_task_list_add(listing, stored);
    return true;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct kernel_refs kernels;
    struct store *store = NULL;
    struct listing listing = stored_task_list_new(arguments_has(args, "json"));
    bool ok = kernel_refs_read(&kernels, &args->operands, kernel_options(args), err) &&
              (store = source_open(args, kernels.names.items, kernels.names.count, err)) &&
              kernel_refs_each_task(&kernels, store, list_stored_task, &listing, err);
    store_close(store);
    if (ok || listing.cells.count > 0) {
        listing_finish(&listing, "The store holds no results.");
    }
    kernel_refs_clear(&kernels);
    return ok;
}

static const struct option options[] = {OPTIONS_SOURCE, OPTION_DB, OPTION_JOIN, OPTION_JSON, {0}};

const struct command command_list = {
    .name = "list",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "[SPEC|NAME]...",
            .max_operands = SIZE_MAX,
            .summary = "Show what a store holds, and what is stale.",
            .details =
                "A SPEC's tasks are compared with its sources and compiler as they are now, and\n"
                "others with their kernel's newest run. Lookups use current and imported tasks,\n"
                "and an old compiler's unless --exact is given. An incomplete task's run failed\n"
                "or was cut short, so the earlier result still answers. A doubted task has no\n"
                "winner, since its candidates agreed with each other and not with the default.",
            .example = "tune list sgemm.json",
            .options = options,
        },
    .run = run,
};
