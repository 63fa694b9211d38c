// Decides between two stores' trials of one configuration.
#include "schema/store/merge.h"

// A configuration that was once seen to be wrong must not win because another store missed it.
// A failed audit says less than wrong outputs do, since other terms may excuse it.
static int evidence(const struct trial_record *trial)
{
    if (trial->suspect && trial->outcome.status != OUTCOME_OK) {
        return -1;
    }
    switch (trial->outcome.status) {
    case OUTCOME_WRONG:
        return trial->audit ? 4 : 5;
    case OUTCOME_OK:
        return trial->confirmed ? 3 : 2;
    default:
        return trial->outcome.status == OUTCOME_SLOW;
    }
}

static bool audits_differ(const struct trial_record *theirs, const struct trial_record *ours)
{
    return theirs->audit && ours->audit && strcmp(theirs->audit, ours->audit) != 0;
}

// Between two copies of one measurement, the one that a final has since put in its place wins.
static bool outweighs(const struct trial_merge *merge, const struct trial_record *theirs,
                      const struct trial_record *ours)
{
    if (audits_differ(theirs, ours)) {
        return merge->is_newer;
    }
    if (merge->failures_stay && !ours->suspect && !outcome_has_time(ours->outcome.status)) {
        return false;
    }
    if (evidence(theirs) != evidence(ours)) {
        return evidence(theirs) > evidence(ours);
    }
    if (theirs->measured_at != ours->measured_at) {
        return theirs->measured_at > ours->measured_at;
    }
    return theirs->rank > ours->rank;
}

static bool join_imported(const struct trial_merge *merge, const struct trial_record *theirs,
                          struct error *err)
{
    bool added;
    bool ok = store_trial_import(merge->to, theirs, &added, err);
    ++*(added ? &merge->counts->trials : &merge->counts->kept);
    return ok;
}

// An audit is of the configuration, so it holds whichever of two ok trials stays.
static bool join_measured(const struct trial_merge *merge, const struct trial_record *theirs,
                          struct error *err)
{
    struct trial_record ours = {0};
    struct sql_query query = query_start(merge->to, "trial_counterpart", trial_fields, theirs);
    bool exists = query_next(&query, &ours);
    bool stays = exists && !outweighs(merge, theirs, &ours);
    bool gains_audit = !ours.audit && trial_is_audited(theirs, theirs->audit);
    if (!query_end(&query, err)) {
        return false;
    }
    if (stays) {
        merge->counts->kept++;
        return !gains_audit || store_trial_audit(merge->to, theirs->task, theirs->config,
                                                 theirs->audit, theirs->assumptions, err);
    }
    ++*(exists ? &merge->counts->replaced : &merge->counts->trials);
    return store_trial_add(merge->to, theirs, err);
}

bool merge_trials(const struct trial_merge *merge, struct store *from, int64_t task,
                  struct error *err)
{
    struct trial_record theirs = {.task = task};
    struct sql_query query = query_start(from, "trials_by_arrival", trial_fields, &theirs);
    bool ok = true;
    while (ok && query_next(&query, &theirs)) {
        theirs.task = merge->task;
        ok = (digest_is_set(&theirs.record_hash) ? join_imported : join_measured)(merge, &theirs,
                                                                                  err);
    }
    return query_end(&query, ok ? err : NULL) && ok;
}
