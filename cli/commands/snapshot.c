#include <unistd.h>

#include "base/map.h"
#include "cli/command.h"
#include "cli/stores/kernel_operand.h"
#include "cli/stores/source.h"
#include "schema/store/transfer.h"

enum {
    DEFAULT_TOP = 5
};

struct snapshot {
    struct kernel_operands kernels;
    struct store *from;
    struct store *to;
    size_t top;
    size_t tasks;
    size_t trials;
};

// The copying of one task.
struct selection {
    struct snapshot *snapshot;
    const struct holding *holding;
    struct map taken; // Configurations.
    size_t valid;
    struct error *err;
    bool failed;
};

static bool copy_trial(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    struct trial_record copy = *trial;
    copy.worker = NULL;
    copy.launch = NULL;
    copy.outcome.message = NULL;
    selection->snapshot->trials++;
    selection->failed = !store_trial_add(selection->snapshot->to, &copy, selection->err);
    return !selection->failed;
}

// Takes the best few, and the best few that are valid now, which are usually the same.
static bool copy_if_leading(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    size_t top = selection->snapshot->top;
    bool valid = holding_allows(selection->holding, trial->config);
    bool is_new = false;
    if (valid || selection->taken.count < top) {
        map_put(&selection->taken, trial->config, strlen(trial->config), &is_new);
    }
    selection->valid += is_new && valid;
    return (!is_new || copy_trial(selection, trial)) && selection->valid < top;
}

// Lookups need these, so as not to borrow a configuration that is known to fail.
static bool copy_if_failed(void *context, const struct trial_record *trial)
{
    return outcome_has_time(trial->outcome.status) || copy_trial(context, trial);
}

static bool copy_task(void *context, const struct holding *holding, struct error *err)
{
    struct snapshot *snapshot = context;
    struct task_record task = *holding->task;
    if (task.superseded) {
        return true;
    }
    snapshot->tasks++;
    struct selection selection = {.snapshot = snapshot, .holding = holding, .err = err};
    bool ok = store_task_add(snapshot->to, &task, err) &&
              store_each_trial(snapshot->from, task.id, TRIALS_BY_RANK, copy_if_leading, &selection,
                               err) &&
              (holding->best_config || task.origin || selection.failed ||
               store_each_trial(snapshot->from, task.id, TRIALS_BY_ARRIVAL, copy_if_failed,
                                &selection, err));
    map_clear(&selection.taken, NULL);
    return ok && !selection.failed;
}

static bool fill(void *context, struct store *to, struct error *err)
{
    struct snapshot *snapshot = context;
    snapshot->to = to;
    return store_begin(snapshot->from, err) &&
           kernel_operands_each_holding(&snapshot->kernels, snapshot->from, copy_task, snapshot,
                                        err) &&
           store_commit(snapshot->from, err);
}

static bool may_replace(const char *path, struct error *err)
{
    if (access(path, F_OK) != 0) {
        return true;
    }
    struct store *old = store_open(path, STORE_READ, err);
    bool ok = old && store_is_snapshot(old);
    store_close(old);
    return ok ||
           error_input(err, "'%s' is not a snapshot: remove it, or choose another --output", path);
}

static bool run(const struct arguments *args, struct error *err)
{
    const char *path = arguments_text(args, "output", "tune.snapshot");
    struct snapshot snapshot = {.top = arguments_integer(args, "top", DEFAULT_TOP)};
    const struct strings *names = &snapshot.kernels.names;
    bool ok = kernel_operands_read(&snapshot.kernels, args, err) && may_replace(path, err) &&
              (snapshot.from = source_open(args, names->items, names->count, err)) &&
              store_create(path, STORE_SNAPSHOT, fill, &snapshot, err);
    if (ok) {
        fprintf(stderr, "%s: %zu tasks, %zu trials\n", path, snapshot.tasks, snapshot.trials);
    }
    store_close(snapshot.from);
    kernel_operands_clear(&snapshot.kernels);
    return ok;
}

static const struct option options[] = {
    {"output", OPTION_TEXT, "FILE", "the snapshot (default: tune.snapshot)"},
    {"top", OPTION_COUNT, "N", "configurations to keep for each task (default: 5)"},
    OPTION_DB,
    OPTION_JOIN,
    {0},
};

const struct command command_snapshot = {
    .name = "snapshot",
    .group = GROUP_STORES,
    .usage =
        {
            .operands = "[SPEC|NAME]...",
            .max_operands = SIZE_MAX,
            .summary = "Write a small, read-only store of winners and runners-up.",
            .details =
                "Commit it beside the code, and give it to any lookup as --db. Equal stores\n"
                "give equal bytes, and an unchanged snapshot is not touched.",
            .example = "tune snapshot --join admin.token --output tune.snapshot",
            .options = options,
        },
    .run = run,
};
