// Joins a task to the one of the same generation in another store. A run with --fresh replaces what
// its own store held: the other store's results stay in use, unless the fresh run is as large.
#include "schema/store/merge.h"
#include "schema/store/survey.h"

// The newer run describes the task. A doubt about a reference candidate holds in both stores.
static bool join_description(struct trial_merge *merge, const struct task_record *ours,
                             const struct task_record *theirs, struct error *err)
{
    const char *reference = theirs->reference_candidate;
    bool is_shared =
        reference && ours->reference_candidate && strcmp(ours->reference_candidate, reference) == 0;
    bool newer = merge->is_newer = theirs->opened_at > ours->opened_at;
    bool adopt = is_shared ? theirs->doubted && !ours->doubted : newer && reference;
    return (!newer || store_task_describe(merge->to, theirs, err)) &&
           (!theirs->finished || store_task_finish(merge->to, ours->id, err)) &&
           (!adopt || store_task_judge(merge->to, ours->id, reference, theirs->doubted, err));
}

// Gives `theirs` the id that it has in our store.
static bool join_task(struct trial_merge *merge, struct task_record *theirs, struct error *err)
{
    struct task_record ours;
    bool ok = query_task(merge->to, "task_counterpart", theirs, &ours, err);
    theirs->id = ours.id;
    merge->counts->tasks += ok && !ours.id;
    ok = ok && (ours.id ? join_description(merge, &ours, theirs, err)
                        : store_task_add(merge->to, theirs, err));
    task_record_clear(&ours);
    return ok;
}

// The generation of the task whose results lookups use. All is 0 if there is none.
static bool find_in_use(struct store *store, const struct task_record *task,
                        struct trial_counts *out, struct error *err)
{
    struct task_record found;
    bool ok = query_task(store, "task_generation_in_use", task, &found, err);
    *out = (struct trial_counts){.task = found.id};
    return ok && store_count_trials(store, out, err);
}

// Adds the trials of a generation that was in use until this merge to the one that now is, if that
// is the smaller.
static bool keep_in_use(struct store *to, const struct trial_counts *now, struct store *from,
                        const struct trial_counts *displaced, struct error *err)
{
    const struct trial_merge merge = {to, now->task, .counts = &(struct merge_counts){0}};
    return !now->task || now->trials >= displaced->trials ||
           merge_trials(&merge, from, displaced->task, err);
}

bool merge_task(const struct merge *stores, const struct task_record *task, struct error *err)
{
    struct store *to = stores->to;
    struct store *from = stores->from;
    struct merge_counts *counts = stores->counts;
    struct task_record joined = *task;
    struct trial_merge merge = {.to = to, .counts = counts};
    struct trial_counts ours;
    struct trial_counts theirs;
    struct trial_counts now;
    size_t changes = counts->trials + counts->replaced;
    if (!find_in_use(to, task, &ours, err) || !find_in_use(from, task, &theirs, err) ||
        !join_task(&merge, &joined, err)) {
        return false;
    }
    merge.task = joined.id;
    merge.failures_stay = stores->is_past && ours.task == joined.id;
    if (!merge_trials(&merge, from, task->id, err) || !find_in_use(to, task, &now, err)) {
        return false;
    }
    // Trials that our history held already are those that our own fresh run has replaced.
    bool is_news = counts->trials + counts->replaced > changes;
    bool theirs_is_displaced = theirs.task == task->id && now.task != joined.id && is_news;
    return (now.task == ours.task || keep_in_use(to, &now, to, &ours, err)) &&
           (!theirs_is_displaced || keep_in_use(to, &now, from, &theirs, err));
}
