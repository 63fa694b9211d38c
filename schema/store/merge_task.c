// Joins a task to the one of the same generation in another store. A run with --fresh replaces what
// its own store held: the other store's results stay in use, unless the fresh run is as large.
#include "schema/store/merge.h"
#include "schema/store/survey.h"

// The newer run describes the task. A doubt about a reference candidate holds in both stores. Sets
// the id.
static bool join_description(struct trial_merge *merge, struct task_record *theirs,
                             struct error *err)
{
    struct task_record ours = {0};
    struct query query = query_start(merge->to, "task_counterpart", task_fields, theirs);
    bool exists = query_next(&query, &ours);
    bool same_reference_candidate =
        ours.reference_candidate && theirs->reference_candidate &&
        strcmp(ours.reference_candidate, theirs->reference_candidate) == 0;
    if (!query_end(&query, err)) {
        return false;
    }
    theirs->id = ours.id;
    if (!exists) {
        merge->counts->tasks++;
        return store_task_add(merge->to, theirs, err);
    }
    bool newer = merge->is_newer = theirs->opened_at > ours.opened_at;
    bool adopt = same_reference_candidate ? theirs->doubted && !ours.doubted
                                          : newer && theirs->reference_candidate;
    return (!newer || (query_run(merge->to, "spec_add", task_fields, theirs, err) &&
                       query_run(merge->to, "task_describe", task_fields, theirs, err))) &&
           (!theirs->finished || store_task_finish(merge->to, ours.id, err)) &&
           (!adopt || store_task_judge(merge->to, ours.id, theirs->reference_candidate,
                                       theirs->doubted, err));
}

// The generation of the task whose results lookups use. All is 0 if there is none.
static bool find_in_use(struct store *store, const struct task_record *task,
                        struct trial_counts *out, struct error *err)
{
    struct task_record found = {0};
    struct query query = query_start(store, "task_generation_in_use", task_fields, task);
    query_next(&query, &found);
    *out = (struct trial_counts){.task = found.id};
    return query_end(&query, err) && store_count_trials(store, out, err);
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
        !join_description(&merge, &joined, err)) {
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
