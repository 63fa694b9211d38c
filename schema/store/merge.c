#include "schema/store/query.h"
#include "schema/store/transfer.h"

struct merge {
    struct store *from;
    struct store *to;
    int64_t task; // In `to`.
    struct merge_counts *counts;
    struct error *err;
    bool failed;
};

// A configuration that was once seen to be wrong must not win because another store missed it.
static int evidence(const struct trial_record *trial)
{
    switch (trial->outcome.status) {
    case OUTCOME_WRONG:
        return 4;
    case OUTCOME_OK:
        return trial->confirmed ? 3 : 2;
    default:
        return trial->outcome.status == OUTCOME_SLOW;
    }
}

// Between two copies of one measurement, the one that a final has since put in its place wins.
static bool outweighs(const struct trial_record *theirs, const struct trial_record *ours)
{
    if (evidence(theirs) != evidence(ours)) {
        return evidence(theirs) > evidence(ours);
    }
    if (theirs->measured_at != ours->measured_at) {
        return theirs->measured_at > ours->measured_at;
    }
    return theirs->rank_ns > ours->rank_ns;
}

static bool join_imported(struct merge *merge, const struct trial_record *theirs)
{
    bool added;
    bool ok = store_trial_import(merge->to, theirs, &added, merge->err);
    ++*(added ? &merge->counts->trials : &merge->counts->kept);
    return ok;
}

static bool join_measured(struct merge *merge, const struct trial_record *theirs)
{
    struct trial_record ours = {0};
    struct query query = query_start(merge->to, "trial_counterpart", trial_fields, theirs);
    bool exists = query_next(&query, &ours);
    if (!query_end(&query, merge->err)) {
        return false;
    }
    if (exists && !outweighs(theirs, &ours)) {
        merge->counts->kept++;
        return true;
    }
    ++*(exists ? &merge->counts->replaced : &merge->counts->trials);
    return store_trial_add(merge->to, theirs, merge->err);
}

static bool join_trial(void *context, const struct trial_record *trial)
{
    struct merge *merge = context;
    struct trial_record theirs = *trial;
    theirs.task = merge->task;
    merge->failed = digest_is_set(&trial->record_hash) ? !join_imported(merge, &theirs)
                                                       : !join_measured(merge, &theirs);
    return !merge->failed;
}

// The newer run describes the task. A doubt about a stand-in holds in both stores.
static bool join_description(struct merge *merge, struct task_record *theirs)
{
    struct task_record ours = {0};
    struct query query = query_start(merge->to, "task_counterpart", task_fields, theirs);
    bool exists = query_next(&query, &ours);
    bool same_stand_in =
        ours.stand_in && theirs->stand_in && strcmp(ours.stand_in, theirs->stand_in) == 0;
    if (!query_end(&query, merge->err)) {
        return false;
    }
    theirs->id = ours.id;
    if (!exists) {
        merge->counts->tasks++;
        return store_task_add(merge->to, theirs, merge->err);
    }
    bool newer = theirs->opened_at > ours.opened_at;
    if (newer && (!query_run(merge->to, "spec_add", task_fields, theirs, merge->err) ||
                  !query_run(merge->to, "task_describe", task_fields, theirs, merge->err))) {
        return false;
    }
    bool adopt = same_stand_in ? theirs->doubted && !ours.doubted : newer && theirs->stand_in;
    return !adopt ||
           store_task_judge(merge->to, ours.id, theirs->stand_in, theirs->doubted, merge->err);
}

static bool join_task(void *context, const struct task_record *task)
{
    struct merge *merge = context;
    struct task_record theirs = *task;
    bool ok = join_description(merge, &theirs);
    merge->task = theirs.id;
    if (!ok || !store_each_trial(merge->from, task->id, TRIALS_BY_ARRIVAL, join_trial, merge,
                                 merge->err)) {
        merge->failed = true;
    }
    return !merge->failed;
}

bool store_merge(struct store *store, struct store *from, struct merge_counts *counts,
                 struct error *err)
{
    struct merge merge = {.from = from, .to = store, .counts = counts, .err = err};
    return store_begin(store, err) &&
           store_end(store, store_each_task(from, NULL, join_task, &merge, err) && !merge.failed,
                     err);
}
