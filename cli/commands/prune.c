#include "cli/command.h"
#include "cli/stores/source.h"
#include "cli/stores/stored_task_list.h"
#include "results/ship/kernel_ref.h"
#include "schema/store/transfer.h"

struct stale_tasks {
    struct listing listing;
    struct prune_policy policy;
    size_t spared;
    struct trial_counts *items;
    size_t count;
};

static bool note_if_stale(void *context, const struct stored_task *stored, struct error *err)
{
    (void)err;
    struct stale_tasks *stale = context;
    if (!prune_policy_allows(&stale->policy, stored)) {
        stale->spared += standing_is_stale(stored->standing);
    } else {
        stored_task_list_add(&stale->listing, stored);
        *ARRAY_PUSH(stale->items, stale->count) = stored->counts;
    }
    return true;
}

static void print_total(const char *lead, const struct stale_tasks *stale)
{
    long long trials = 0;
    for (size_t i = 0; i < stale->count; i++) {
        trials += stale->items[i].trials;
    }
    fprintf(stderr, "%s: %zu tasks, %lld trials.\n", lead, stale->count, trials);
}

static bool drop(const struct arguments *args, struct stale_tasks *stale, struct error *err)
{
    if (!arguments_has(args, "yes")) {
        print_total("Nothing was dropped. Add --yes to drop these", stale);
        return true;
    }
    size_t listed = stale->count;
    struct store *store = store_open(source_path(args), STORE_WRITE, err);
    bool ok = store && prune_tasks(store, stale->items, &stale->count, err);
    if (ok) {
        print_total("Dropped", stale);
    }
    if (ok && stale->count < listed) {
        fprintf(stderr, "Kept, since a run is using them: %zu tasks.\n", listed - stale->count);
    }
    ok = ok && store_compact(store, err);
    store_close(store);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct kernel_refs kernels;
    struct store *store = NULL;
    struct stale_tasks stale = {.listing = stored_task_list_new(arguments_has(args, "json"))};
    bool ok = kernel_refs_read(&kernels, &args->operands, kernel_options(args), err) &&
              (store = store_open(source_path(args), STORE_READ, err)) &&
              kernel_refs_prune_policy(&kernels, store, &stale.policy, err) &&
              kernel_refs_each_task(&kernels, store, note_if_stale, &stale, err);
    store_close(store);
    if (ok) {
        listing_finish(&stale.listing,
                       stale.spared ? "Nothing can safely be dropped." : "Nothing is stale.");
        fflush(stdout);
        if (stale.spared > 0) {
            fprintf(stderr,
                    "Kept, since the sources may still use them: %zu tasks. To drop them, finish a "
                    "run and give its spec.\n",
                    stale.spared);
        }
        ok = stale.count == 0 || drop(args, &stale, err);
    }
    strings_clear(&stale.listing.cells);
    prune_policy_clear(&stale.policy);
    free(stale.items);
    kernel_refs_clear(&kernels);
    return ok;
}

static const struct option options[] = {
    {"yes", OPTION_FLAG, NULL, "drop them, rather than only show them"},
    OPTIONS_SOURCE,
    OPTION_DB,
    OPTION_JSON,
    {0},
};

const struct command command_prune = {
    .name = "prune",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "[SPEC|NAME]...",
            .max_operands = SIZE_MAX,
            .summary = "Show the stale tasks of a store, and drop them.",
            .details =
                "Stale are old versions, what --fresh has replaced, and an old compiler's tasks\n"
                "once the new one has a result. It keeps imported results, tasks in use, whatever\n"
                "a spec in this folder would use, and an old version until a newer run finishes.",
            .example = "tune prune sgemm.json --yes",
            .options = options,
        },
    .run = run,
};
