// One task's trials, and what they show. Only trials that are valid in the present space count.
#pragma once

#include "results/lookup/stored_tasks.h"
#include "results/report/axes.h"
#include "results/report/failures.h"
#include "results/report/pareto.h"

enum {
    STUDY_BEST_VALUES = 3
};

enum verdict {
    VERDICT_NO_RESULT,
    VERDICT_TOO_FEW,
    VERDICT_IMPROVING,
    VERDICT_SETTLED,
    VERDICT_EXHAUSTED, // Every configuration was tried.
};

struct convergence {
    uint32_t *steps; // The rows that beat all before them.
    size_t step_count;
    size_t near_after; // The trials that it took to come within 5% of the best.
    enum verdict verdict;
};

struct knob_finding {
    size_t column;
    double importance;
    uint32_t best_rows[STUDY_BEST_VALUES]; // The best row of each of its best values.
    size_t best_count;
};

// A value of the winner's that is the lowest or highest on offer.
struct edge {
    const struct axis *axis;
    bool is_high;
    bool can_widen; // Not where it is 0 or 1, and the lowest.
};

struct spending {
    size_t trials;
    double build_ms;
    double measure_ms;
};

struct study {
    struct table table;
    struct axes axes;
    struct failures failures;
    size_t invalid;     // Trials that are left out.
    uint32_t winner;    // A row, or TABLE_NONE.
    uint32_t baseline;  // The default configuration's row, or TABLE_NONE.
    bool *is_idle;      // For each column: its `when` fails in the winner.
    bool is_exhaustive; // Its space has no other configuration.
    struct strings limits;
    size_t past_limits;          // Ok trials.
    struct pareto_fronts fronts; // Their rows are from study_analyse().

    // From study_analyse().
    uint32_t *top; // The best rows with distinct configurations.
    size_t top_count;
    struct convergence convergence;
    struct knob_finding *knobs; // One a column, the most important first.
    double explained;           // See importance_find().
    struct edge *edges;
    size_t edge_count;
    struct spending spending[OUTCOME_STATUS_COUNT];
};

// `pareto` is as pareto_plan() takes it. Null on failure.
struct study *study_read(struct store *store, const struct stored_task *stored, const char *pareto,
                         struct error *err);

// Needs neither the store nor the space, so no transaction waits for it.
void study_analyse(struct study *study, size_t top);
void study_free(struct study *study);

// How far a row is behind the winner, as a fraction of the winner's cost. NaN where there is no
// winner, its cost is 0, or the row is past a limit.
double study_gap(const struct study *study, const struct row *row);

// These are sentences, to be freed.
NEVER_NULL char *study_verdict_text(const struct study *study);
NEVER_NULL char *study_edge_text(const struct study *study, const struct edge *edge);

// Why no knob has any importance, or null.
const char *study_importance_caveat(const struct study *study);

const char *verdict_name(enum verdict verdict);

// The steps of study_analyse().
void study_find_convergence(struct study *study);
void study_find_knobs(struct study *study, const uint32_t *ranking, size_t ranked);
void study_find_edges(struct study *study);
