#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/stores/disposal.h"
#include "cli/stores/leaders.h"
#include "cli/stores/source.h"
#include "schema/store/transfer.h"

enum {
    DEFAULT_TOP = 5
};

struct snapshot {
    struct kernel_operands kernels;
    struct strings names; // Of the kernels to write, with repeats.
    struct leaders_copy copy;
    int64_t last_own; // Tasks with higher ids are the old snapshot's alone.
    struct disposal disposal;
};

// What only the old snapshot has stays until `tune prune` would drop it.
static bool copy_task(void *context, const struct stored_task *stored_task, struct error *err)
{
    struct snapshot *snapshot = context;
    const struct task_record *task = stored_task->task;
    return task->superseded ||
           (task->id > snapshot->last_own && disposal_allows(&snapshot->disposal, stored_task)) ||
           leaders_copy_task(&snapshot->copy, stored_task, err);
}

static bool copy_kernel(struct snapshot *snapshot, const char *name, struct error *err)
{
    const struct kernel_operand *named = kernel_operands_find(&snapshot->kernels, name);
    const struct lookup_subject subject =
        kernel_operand_subject(named ? named : &(struct kernel_operand){.name = name}, NULL);
    return stored_tasks_each(snapshot->copy.from, &subject, copy_task, snapshot, err);
}

static bool fill(void *context, struct store *to, struct error *err)
{
    struct snapshot *snapshot = context;
    struct store *from = snapshot->copy.from;
    snapshot->copy.to = to;
    strings_sort(&snapshot->names);
    bool ok = store_begin(from, err);
    for (size_t i = 0; ok && i < snapshot->names.count; i++) {
        bool is_repeat =
            i > 0 && strcmp(snapshot->names.items[i - 1], snapshot->names.items[i]) == 0;
        ok = is_repeat || copy_kernel(snapshot, snapshot->names.items[i], err);
    }
    return ok && store_commit(from, err);
}

static bool note_id(void *context, const struct task_record *task)
{
    struct snapshot *snapshot = context;
    snapshot->last_own = task->id > snapshot->last_own ? task->id : snapshot->last_own;
    return true;
}

// Swaps the store for a private copy that has the old snapshot's results too.
static bool add_old(struct snapshot *snapshot, struct store *old, const char *folder,
                    struct error *err)
{
    struct store **from = &snapshot->copy.from;
    const struct strings *named = &snapshot->kernels.names;
    char *path = path_join(folder, "pool.db");
    bool ok = store_extract(*from, named->items, named->count, path, NULL, err);
    store_close(*from);
    *from = ok ? store_open(path, STORE_WRITE, err) : NULL;
    free(path);
    snapshot->last_own = 0;
    return *from && store_each_task(*from, NULL, note_id, snapshot, err) &&
           store_merge_past(*from, old, err) && store_kernels(old, &snapshot->names, err) &&
           disposal_read(&snapshot->disposal, *from, &snapshot->kernels, err);
}

static bool open_old(const char *path, struct store **out, struct error *err)
{
    if (access(path, F_OK) != 0) {
        return true;
    }
    *out = store_open(path, STORE_READ, err);
    return *out &&
           (store_is_snapshot(*out) ||
            error_input(err, "'%s' is not a snapshot: remove it, or choose another --output",
                        path));
}

static bool write_snapshot(struct snapshot *snapshot, struct store *old, const char *path,
                           struct error *err)
{
    char *folder = NULL;
    strings_add_all(&snapshot->names, &snapshot->kernels.names);
    bool ok =
        (snapshot->names.count > 0 || store_kernels(snapshot->copy.from, &snapshot->names, err)) &&
        (!old || ((folder = folder_make_scratch("tune-snapshot", err)) &&
                  add_old(snapshot, old, folder, err))) &&
        store_create(path, STORE_SNAPSHOT, fill, snapshot, err);
    store_close(snapshot->copy.from);
    if (folder) {
        folder_remove(folder);
    }
    free(folder);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    const char *path = arguments_text(args, "output", "tune.snapshot");
    struct snapshot snapshot = {.copy.top = arguments_integer(args, "top", DEFAULT_TOP),
                                .last_own = INT64_MAX};
    const struct strings *named = &snapshot.kernels.names;
    struct store *old = NULL;
    bool ok = kernel_operands_read(&snapshot.kernels, args, err) && open_old(path, &old, err) &&
              (snapshot.copy.from = source_open(args, named->items, named->count, err)) &&
              write_snapshot(&snapshot, old, path, err);
    if (ok) {
        fprintf(stderr, "%s: %zu tasks, %zu trials\n", path, snapshot.copy.tasks,
                snapshot.copy.trials);
    }
    store_close(old);
    leaders_copy_clear(&snapshot.copy);
    disposal_clear(&snapshot.disposal);
    strings_clear(&snapshot.names);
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
            .details = "Commit it beside the code, and give it to any lookup as --db. The results "
                       "that it\n"
                       "holds already are kept, and an unchanged snapshot is not touched.",
            .example = "tune snapshot --join admin.token --output tune.snapshot",
            .options = options,
        },
    .run = run,
};
