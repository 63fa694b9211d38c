// A store's tasks, each with what a lookup makes of it.
#pragma once

#include "results/lookup/lookup.h"
#include "schema/store/survey.h"

enum standing {
    STANDING_CURRENT,
    STANDING_IMPORTED,
    STANDING_DOUBTED,
    STANDING_OLD_COMPILER, // Lookups still use it, and say so.
    STANDING_INCOMPLETE,   // Its run failed or was cut short, and an earlier result still answers.

    // No lookup uses these.
    STANDING_REPLACED, // A newer compiler has a result for its shape.
    STANDING_OLD_VERSION,
    STANDING_SUPERSEDED, // By a run with --fresh.
};

const char *standing_name(enum standing standing);

static inline bool standing_is_stale(enum standing standing)
{
    return standing >= STANDING_REPLACED;
}

struct stored_task {
    const struct task_record *task;
    enum standing standing;
    bool is_replaced; // A finished task of the version in force answers for its shape instead.
    struct trial_counts counts;
    const struct spec *spec;     // The one in force for its version. Null if unknown.
    const struct space *space;   // What is valid now. Null if unknown, as for an old version.
    struct metric_limits limits; // The spec's.
    const char *audit_terms;     // Null if unknown.
    const char *best_config;     // Null if it has no winner.
    double best_cost;
    const char *best_metrics;
    bool audited; // As in `struct pick`.
    const char *assumptions;
};

// Visits the subject's tasks, newest first, or with no kernel those of each kernel in turn. The
// subject's device is ignored. A visitor that fails sets the error. An unknown kernel has no
// answer.
bool stored_tasks_each(struct store *store, const struct lookup_subject *subject,
                       bool (*visit)(void *context, const struct stored_task *stored,
                                     struct error *err),
                       void *context, struct error *err);

// True if the configuration is valid in the stored task's space, or that is unknown.
bool stored_task_allows(const struct stored_task *stored, const char *config);

// How many shapes share its winner, or 0.
size_t stored_task_shared_shapes(const struct stored_task *stored);

// Null, 0 or an empty shape matches anything.
struct stored_task_filter {
    int64_t id;
    const char *device; // A part of its kind.
    struct shape shape; // Some of its variables.
    bool with_history;  // Stale tasks pass too.
};

// A task without trials never passes.
bool stored_task_passes(const struct stored_task *stored, const struct stored_task_filter *filter);
