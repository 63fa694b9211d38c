#include "results/ship/snapshot.h"

#include <unistd.h>

#include "base/file.h"
#include "results/ship/extremes.h"
#include "schema/store/transfer.h"
#include "space/spec/secrets.h"

struct snapshot {
    struct store *from;
    const struct kernel_refs *kernels;
    size_t top;
    int64_t last_own;     // Tasks with higher ids are the old snapshot's alone.
    struct strings names; // Of the kernels to write, with repeats.
    struct store *to;
    struct prune_policy policy;
    struct map last_versions; // Of the kernel that is being written, by device.
    struct redaction redaction;
    struct snapshot_counts counts;
};

// The copying of one task.
struct selection {
    struct snapshot *snapshot;
    const struct stored_task *stored;
    struct map taken; // Configurations.
    size_t valid;
    struct extremes extremes;          // Of all valid trials,
    struct extremes admitted_extremes; // and of those within the limits.
    struct error *err;
    bool failed;
};

static bool copy_trial(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    struct trial_record bare = *trial;
    bare.worker = NULL;
    bare.launch = NULL;
    bare.outcome.message = NULL;
    selection->snapshot->counts.trials++;
    selection->failed = !store_trial_add(selection->snapshot->to, &bare, selection->err);
    return !selection->failed;
}

// Takes the best few, and the best few that are valid now, which are usually the same.
static bool copy_if_among_best(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    size_t top = selection->snapshot->top;
    bool valid = stored_task_allows(selection->stored, trial->config) &&
                 limits_admit(selection->stored->limits, &trial->outcome);
    bool is_new = false;
    if (valid || selection->taken.count < top) {
        map_put(&selection->taken, trial->config, strlen(trial->config), &is_new);
    }
    selection->valid += is_new && valid;
    return (!is_new || copy_trial(selection, trial)) && selection->valid < top;
}

// These answer lookups under other limits.
static bool copy_if_on_front(void *context, const struct trial_record *trial)
{
    struct selection *selection = context;
    if (!stored_task_allows(selection->stored, trial->config)) {
        return true;
    }
    bool is_wanted = extremes_take(&selection->extremes, &trial->outcome);
    is_wanted |= limits_admit(selection->stored->limits, &trial->outcome) &&
                 extremes_take(&selection->admitted_extremes, &trial->outcome);
    bool is_new = false;
    if (is_wanted) {
        map_put(&selection->taken, trial->config, strlen(trial->config), &is_new);
    }
    return !is_new || copy_trial(selection, trial);
}

// Lookups need these, so as not to borrow a configuration that is known to fail.
static bool copy_if_failed(void *context, const struct trial_record *trial)
{
    return outcome_has_time(trial->outcome.status) || copy_trial(context, trial);
}

static bool copy_description(struct snapshot *snapshot, const struct task_record *task,
                             struct error *err)
{
    redaction_set(&snapshot->redaction, task->spec);
    struct task_record bare = *task;
    bare.spec = snapshot->redaction.public_document;
    return store_task_add(snapshot->to, &bare, err);
}

static bool copy_task(struct snapshot *snapshot, const struct stored_task *stored,
                      struct error *err)
{
    const struct task_record *task = stored->task;
    snapshot->counts.tasks++;
    struct selection selection = {.snapshot = snapshot, .stored = stored, .err = err};
    // Cut to its best trials, an incomplete task would seem as large as the one that it waits to
    // replace.
    bool answers = stored->best_config && stored->standing != STANDING_INCOMPLETE;
    bool keeps_front = stored->standing != STANDING_INCOMPLETE && stored->spec &&
                       spec_has_trade_offs(stored->spec);
    bool ok = copy_description(snapshot, task, err) &&
              (stored->standing == STANDING_INCOMPLETE ||
               store_each_winner_first(snapshot->from, task->id, stored->audit_terms,
                                       copy_if_among_best, &selection, err)) &&
              (!keeps_front || selection.failed ||
               store_each_trial(snapshot->from, task->id, TRIALS_BY_RANK, copy_if_on_front,
                                &selection, err)) &&
              (answers || task->origin || selection.failed ||
               store_each_trial(snapshot->from, task->id, TRIALS_BY_ARRIVAL, copy_if_failed,
                                &selection, err));
    map_clear(&selection.taken, NULL);
    extremes_clear(&selection.extremes);
    extremes_clear(&selection.admitted_extremes);
    return ok && !selection.failed;
}

// Tasks come newest first.
static bool is_devices_last_version(struct snapshot *snapshot, const struct stored_task *stored)
{
    const struct task_record *task = stored->task;
    if (!stored->best_config || task->origin) {
        return false;
    }
    union map_value *last =
        map_put(&snapshot->last_versions, task->device, strlen(task->device), NULL);
    last->pointer = last->pointer ? last->pointer : xstrdup(task->version);
    return strcmp(last->pointer, task->version) == 0;
}

// What only the old snapshot has stays until `tune prune` would drop it. A device that has not been
// tuned since an edit keeps its winners, for its builds to verify again.
static bool copy_unless_pruned(void *context, const struct stored_task *stored, struct error *err)
{
    struct snapshot *snapshot = context;
    const struct task_record *task = stored->task;
    bool is_carried = is_devices_last_version(snapshot, stored) &&
                      stored->standing == STANDING_OLD_VERSION && !stored->is_replaced;
    return task->superseded ||
           (!is_carried && task->id > snapshot->last_own &&
            prune_policy_allows(&snapshot->policy, stored)) ||
           copy_task(snapshot, stored, err);
}

static bool copy_kernel(struct snapshot *snapshot, const char *name, struct error *err)
{
    const struct kernel_ref *named = kernel_refs_find(snapshot->kernels, name);
    const struct lookup_subject subject =
        kernel_ref_subject(named ? named : &(struct kernel_ref){.name = name}, NULL);
    bool ok = stored_tasks_each(snapshot->from, &subject, copy_unless_pruned, snapshot, err);
    map_clear(&snapshot->last_versions, free);
    return ok;
}

static bool fill(void *context, struct store *to, struct error *err)
{
    struct snapshot *snapshot = context;
    struct store *from = snapshot->from;
    snapshot->to = to;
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
    struct store **from = &snapshot->from;
    const struct strings *named = &snapshot->kernels->names;
    char *path = path_join(folder, "pool.db");
    bool ok = store_extract(*from, named->items, named->count, path, NULL, err);
    store_close(*from);
    *from = ok ? store_open(path, STORE_WRITE, err) : NULL;
    free(path);
    snapshot->last_own = 0;
    return *from && store_each_task(*from, NULL, note_id, snapshot, err) &&
           store_merge_past(*from, old, err) && store_kernels(old, &snapshot->names, err) &&
           kernel_refs_prune_policy(snapshot->kernels, *from, &snapshot->policy, err);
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

bool snapshot_write(const char *path, struct store *from, const struct kernel_refs *kernels,
                    size_t top, struct snapshot_counts *out, struct error *err)
{
    struct snapshot snapshot = {from, kernels, top, .last_own = INT64_MAX};
    struct store *old = NULL;
    char *folder = NULL;
    strings_add_all(&snapshot.names, &kernels->names);
    bool ok = open_old(path, &old, err) &&
              (snapshot.names.count > 0 || store_kernels(from, &snapshot.names, err)) &&
              (!old || ((folder = folder_make_scratch("tune-snapshot", err)) &&
                        add_old(&snapshot, old, folder, err))) &&
              store_create(path, STORE_SNAPSHOT, fill, &snapshot, err);
    *out = snapshot.counts;
    store_close(snapshot.from);
    store_close(old);
    if (folder) {
        folder_remove(folder);
    }
    free(folder);
    redaction_clear(&snapshot.redaction);
    prune_policy_clear(&snapshot.policy);
    strings_clear(&snapshot.names);
    return ok;
}
