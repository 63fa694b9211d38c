// Merges a kernel at a time, and settles which store's last run is then the kernel's newest. Two
// machines' clocks need not agree, so dates decide only what the stores' histories leave open.
#include "schema/store/merge.h"

#include <math.h>

#include "base/clock.h"
#include "schema/store/survey.h"

// A store's newest task of a kernel, of those that it measured with some result.
struct last_run {
    struct task_record task; // Its id is 0 if there is none.
    bool is_known;           // The other store has run that version with that compiler too.
};

static bool read_last_run(struct store *store, struct store *other, const char *kernel,
                          struct last_run *out, struct error *err)
{
    if (!query_task(store, "task_last_run", &(struct task_record){.kernel = kernel}, &out->task,
                    err)) {
        return false;
    }
    struct sql_query query = query_start(other, "task_run_alike", task_fields, &out->task);
    out->is_known = query_next(&query, NULL);
    return query_end(&query, err);
}

// A store that has seen the other's last run, and has gone on to another, is the later.
static const struct last_run *later_run(const struct last_run *ours, const struct last_run *theirs)
{
    if (ours->is_known != theirs->is_known) {
        return theirs->is_known ? ours : theirs;
    }
    double date = theirs->task.opened_at;
    return date > ours->task.opened_at && (date <= clock_date() || ours->is_known) ? theirs : ours;
}

static bool make_newest(struct store *store, const struct last_run *ours,
                        const struct last_run *theirs, struct error *err)
{
    if (!ours->task.id || !theirs->task.id) {
        return true;
    }
    struct task_record newest = later_run(ours, theirs)->task;
    double latest = fmax(ours->task.opened_at, theirs->task.opened_at);
    if (newest.opened_at == latest) {
        return true;
    }
    newest.opened_at = nextafter(latest, INFINITY);
    return query_run(store, "task_redate", task_fields, &newest, err);
}

static bool join_tasks(const struct merge *merge, const char *kernel, struct error *err)
{
    struct task_record task = {.kernel = kernel};
    struct sql_query query = query_start(merge->from, "tasks_to_merge", task_fields, &task);
    bool ok = true;
    while (ok && query_next(&query, &task)) {
        ok = merge_task(merge, &task, err);
    }
    return query_end(&query, ok ? err : NULL) && ok;
}

static bool join_kernel(const struct merge *merge, const char *kernel, struct error *err)
{
    struct last_run ours = {0};
    struct last_run theirs = {0};
    bool ok = read_last_run(merge->to, merge->from, kernel, &ours, err) &&
              read_last_run(merge->from, merge->to, kernel, &theirs, err) &&
              join_tasks(merge, kernel, err) && make_newest(merge->to, &ours, &theirs, err);
    task_record_clear(&ours.task);
    task_record_clear(&theirs.task);
    return ok;
}

static bool join_kernels(const struct merge *merge, struct error *err)
{
    if (!store_begin(merge->from, err)) {
        return false;
    }
    struct strings kernels = {0};
    bool ok = store_kernels(merge->from, &kernels, err);
    for (size_t i = 0; ok && i < kernels.count; i++) {
        ok = join_kernel(merge, kernels.items[i], err);
    }
    strings_clear(&kernels);
    return store_end(merge->from, ok, err);
}

static bool join_stores(const struct merge *merge, struct error *err)
{
    return store_begin(merge->to, err) && store_end(merge->to, join_kernels(merge, err), err);
}

bool store_merge(struct store *store, struct store *from, struct merge_counts *counts,
                 struct error *err)
{
    return join_stores(&(struct merge){from, store, .counts = counts}, err);
}

bool store_merge_past(struct store *store, struct store *from, struct error *err)
{
    return join_stores(&(struct merge){from, store, true, &(struct merge_counts){0}}, err);
}
