#include "daemon/web/results.h"

#include <inttypes.h>
#include <stdio.h>
#include <uv.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json_writer.h"
#include "results/report/kernel_report.h"

enum {
    KEPT = 8,
    TOP = 5,
    REST_PER_WORK = 50,
    WATCHED_MS = 3000, // An answer that was asked for this recently has a page open on it.
};

struct kept {
    char *kernel; // Null while the slot is free.
    int64_t task;
    struct results_answer answer;
    int64_t revision; // Of the store.
    uint64_t made_at;
    uint64_t cost_ms;
    uint64_t asked_at;
};

struct results {
    char *path;
    uv_mutex_t mutex;
    struct store *store;
    struct kept kept[KEPT];
};

struct results *results_new(const char *folder)
{
    struct results *results = xcalloc(1, sizeof *results);
    results->path = path_join(folder, "tune.db");
    uv_mutex_init(&results->mutex);
    return results;
}

static void forget(struct kept *kept)
{
    free(kept->kernel);
    free(kept->answer.json);
    *kept = (struct kept){0};
}

void results_free(struct results *results)
{
    for (size_t i = 0; i < KEPT; i++) {
        forget(&results->kept[i]);
    }
    store_close(results->store);
    uv_mutex_destroy(&results->mutex);
    free(results->path);
    free(results);
}

// A query that is new takes the place of the one that was asked longest ago.
static struct kept *find_slot(struct results *results, const char *kernel, int64_t task)
{
    struct kept *oldest = results->kept;
    for (struct kept *kept = results->kept; kept < results->kept + KEPT; kept++) {
        if (kept->kernel && kept->task == task && strcmp(kept->kernel, kernel) == 0) {
            return kept;
        }
        oldest = kept->asked_at < oldest->asked_at ? kept : oldest;
    }
    forget(oldest);
    *oldest = (struct kept){.kernel = xstrdup(kernel), .task = task};
    return oldest;
}

// The pages that are open share the allowance.
static bool has_rested(const struct results *results, const struct kept *kept)
{
    uint64_t watched = 0;
    for (size_t i = 0; i < KEPT; i++) {
        watched +=
            results->kept[i].kernel && kept->asked_at - results->kept[i].asked_at < WATCHED_MS;
    }
    return kept->asked_at - kept->made_at >= kept->cost_ms * REST_PER_WORK * watched;
}

static bool write_kernel_report(struct store *store, const char *kernel, int64_t task,
                                struct text *json, struct error *err)
{
    const struct kernel_report_request request = {
        .subject.kernel = kernel, .top = TOP, .focus = task, .join = " --join admin.token"};
    struct kernel_report kernel_report;
    bool ok = kernel_report_read(&kernel_report, store, &request, err);
    if (ok) {
        kernel_report_write(&kernel_report, json);
    }
    kernel_report_clear(&kernel_report);
    return ok;
}

static bool work_out(struct store *store, struct kept *kept, int64_t revision, struct error *err)
{
    uint64_t began_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    struct strings kernels = {0};
    struct text json = {0};
    bool ok = store_kernels(store, &kernels, err);
    json_open(&json, NULL, '{');
    json_put_strings(&json, "kernels", &kernels);
    json_open(&json, "kernel_reports", '[');
    if (ok && kernels.count > 0) {
        bool is_known = strings_contain(&kernels, kept->kernel);
        ok = write_kernel_report(store, is_known ? kept->kernel : kernels.items[0], kept->task,
                                 &json, err);
    }
    json_close(&json, ']');
    json_close(&json, '}');
    if (ok) {
        snprintf(kept->answer.tag, sizeof kept->answer.tag, "\"%" PRIx64 "\"",
                 hash_quick(json.data, json.length));
        free(kept->answer.json);
        kept->answer.json = text_take(&json);
        kept->revision = revision;
        kept->made_at = clock_now_ms();
        kept->cost_ms = (clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns) / 1000000;
    }
    text_clear(&json);
    strings_clear(&kernels);
    return ok;
}

static bool refresh(struct results *results, struct kept *kept, struct error *err)
{
    if (kept->answer.json && !has_rested(results, kept)) {
        return true;
    }
    if (!results->store && !(results->store = store_open(results->path, STORE_READ, err))) {
        return false;
    }
    int64_t revision = 0;
    return store_revision(results->store, &revision, err) &&
           ((kept->answer.json && revision == kept->revision) ||
            work_out(results->store, kept, revision, err));
}

bool results_fetch(struct results *results, const struct results_query *query,
                   struct results_answer *out, struct error *err)
{
    uv_mutex_lock(&results->mutex);
    struct kept *kept = find_slot(results, query->kernel ? query->kernel : "", query->task);
    kept->asked_at = clock_now_ms();
    bool ok = refresh(results, kept, err);
    if (ok) {
        *out = kept->answer;
        out->json = query->held && strcmp(query->held, out->tag) == 0 ? NULL : xstrdup(out->json);
    }
    uv_mutex_unlock(&results->mutex);
    return ok;
}
