#include "cli/command.h"
#include "cli/stores/disposal.h"
#include "cli/stores/kernel_operand.h"
#include "cli/stores/source.h"
#include "cli/stores/stored_task_list.h"
#include "schema/store/transfer.h"

struct stale_tasks {
    struct listing listing;
    struct disposal disposal;
    size_t spared;
    struct trial_counts *items;
    size_t count;
    int64_t trials;
};

static bool note_if_stale(void *context, const struct stored_task *stored_task, struct error *err)
{
    (void)err;
    struct stale_tasks *stale = context;
    if (!disposal_allows(&stale->disposal, stored_task)) {
        stale->spared += standing_is_stale(stored_task->standing);
    } else {
        stored_task_list_add(&stale->listing, stored_task);
        *ARRAY_PUSH(stale->items, stale->count) = stored_task->counts;
        stale->trials += stored_task->counts.trials;
    }
    return true;
}

// The claims last until the store is closed, so no run takes a task up while it goes.
static bool drop_unclaimed(struct store *store, const struct stale_tasks *stale, struct error *err)
{
    size_t tasks = 0;
    int64_t trials = 0;
    bool ok = store_begin(store, err);
    for (size_t i = 0; ok && i < stale->count; i++) {
        if (store_task_claim(store, stale->items[i].task)) {
            ok = store_task_remove(store, stale->items[i].task, err);
            trials += stale->items[i].trials;
            tasks++;
        }
    }
    if (!ok || !store_commit(store, err)) {
        return false;
    }
    fprintf(stderr, "Dropped: %zu tasks, %lld trials.\n", tasks, (long long)trials);
    if (tasks < stale->count) {
        fprintf(stderr, "Kept, since a run is using them: %zu tasks.\n", stale->count - tasks);
    }
    return store_compact(store, err);
}

static bool drop(const struct arguments *args, const struct stale_tasks *stale, struct error *err)
{
    if (!arguments_has(args, "yes")) {
        fprintf(stderr, "Nothing was dropped. Add --yes to drop these: %zu tasks, %lld trials.\n",
                stale->count, (long long)stale->trials);
        return true;
    }
    struct store *store = store_open(source_path(args), STORE_WRITE, err);
    bool ok = store && drop_unclaimed(store, stale, err);
    store_close(store);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    struct kernel_operands kernels;
    struct store *store = NULL;
    struct stale_tasks stale = {.listing = stored_task_list_new(arguments_has(args, "json"))};
    bool ok = kernel_operands_read(&kernels, args, err) &&
              (store = store_open(source_path(args), STORE_READ, err)) &&
              disposal_read(&stale.disposal, store, &kernels, err) &&
              kernel_operands_each_stored_task(&kernels, store, note_if_stale, &stale, err);
    store_close(store);
    if (ok) {
        listing_finish(&stale.listing,
                       stale.spared ? "Nothing is sure to be stale." : "Nothing is stale.");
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
    disposal_clear(&stale.disposal);
    free(stale.items);
    kernel_operands_clear(&kernels);
    return ok;
}

static const struct option options[] = {
    {"yes", OPTION_FLAG, NULL, "drop them, rather than only show them"},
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
