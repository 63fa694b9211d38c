#include <math.h>

#include "schema/store/query.h"
#include "schema/store/transfer.h"

const struct store_field trial_fields[] = {
    FIELD(trial_record, task, FIELD_INTEGER),
    FIELD(trial_record, config, FIELD_KEY),
    {"status", FIELD_STATUS, offsetof(struct trial_record, outcome)},
    {"samples", FIELD_SAMPLES, offsetof(struct trial_record, outcome)},
    {"elapsed_ns", FIELD_REAL, offsetof(struct trial_record, outcome.time_ns)},
    {"metrics", FIELD_TEXT, offsetof(struct trial_record, outcome.metrics)},
    {"message", FIELD_TEXT, offsetof(struct trial_record, outcome.message)},
    {"dissents", FIELD_BOOL, offsetof(struct trial_record, outcome.dissents)},
    {"wall_ms", FIELD_REAL, offsetof(struct trial_record, outcome.wall_ms)},
    FIELD(trial_record, confirmed, FIELD_BOOL),
    FIELD(trial_record, incumbent, FIELD_TEXT),
    FIELD(trial_record, limit_s, FIELD_REAL),
    FIELD(trial_record, launch, FIELD_TEXT),
    FIELD(trial_record, worker, FIELD_TEXT),
    FIELD(trial_record, build_ms, FIELD_REAL),
    FIELD(trial_record, measured_at, FIELD_REAL),
    FIELD(trial_record, cost, FIELD_REAL),
    FIELD(trial_record, rank, FIELD_REAL),
    FIELD(trial_record, record, FIELD_TEXT),
    FIELD(trial_record, record_hash, FIELD_DIGEST),
    FIELD(trial_record, audit, FIELD_TEXT),
    FIELD(trial_record, assumptions, FIELD_TEXT),
    FIELD(trial_record, memory_limit, FIELD_REAL),
    FIELD(trial_record, suspect, FIELD_BOOL),
    {0},
};

// SQLite stores a NaN as null.
bool store_trial_add(struct store *store, const struct trial_record *trial, struct error *err)
{
    const struct outcome *outcome = &trial->outcome;
    bool has_time = outcome_has_time(outcome->status);
    struct trial_record row = *trial;
    row.outcome.time_ns = has_time && outcome->time_ns != trial->cost ? outcome->time_ns : NAN;
    row.cost = has_time ? trial->cost : NAN;
    row.rank = outcome->status == OUTCOME_OK ? trial->rank : NAN;
    return query_run(store, "trial_put", trial_fields, &row, err);
}

bool store_trial_put(struct store *store, const struct trial_record *trial, struct error *err)
{
    struct trial_record row = *trial;
    row.rank = row.cost = outcome_cost(&trial->outcome, trial->objective);
    return store_trial_add(store, &row, err);
}

bool store_trial_import(struct store *store, const struct trial_record *trial, bool *added,
                        struct error *err)
{
    bool ok = store_trial_put(store, trial, err);
    *added = ok && sqlite3_changes(store->db) > 0;
    return ok;
}

bool store_trial_audit(struct store *store, int64_t task, const char *config, const char *terms,
                       const char *assumptions, struct error *err)
{
    const struct trial_record passed = {
        .task = task, .config = config, .audit = terms, .assumptions = assumptions};
    return query_run(store, "trial_audit", trial_fields, &passed, err);
}

bool trial_is_audited(const struct trial_record *trial, const char *terms)
{
    return terms && trial->outcome.status == OUTCOME_OK &&
           strcmp(trial->audit ? trial->audit : "", terms) == 0;
}

struct distrust {
    int64_t task;
    const char *worker;
    bool failures_only;
};

static const struct store_field distrust_fields[] = {
    FIELD(distrust, task, FIELD_INTEGER),
    FIELD(distrust, worker, FIELD_TEXT),
    FIELD(distrust, failures_only, FIELD_BOOL),
    {0},
};

bool store_worker_distrust(struct store *store, int64_t task, const char *worker,
                           bool failures_only, struct error *err)
{
    const struct distrust distrust = {task, worker, failures_only};
    return query_run(store, "trials_distrust", distrust_fields, &distrust, err);
}

struct settlement {
    int64_t task;
    double from_cost;
    double winner_cost;
    double rank;
};

static const struct store_field settlement_fields[] = {
    FIELD(settlement, task, FIELD_INTEGER),
    FIELD(settlement, from_cost, FIELD_REAL),
    FIELD(settlement, winner_cost, FIELD_REAL),
    FIELD(settlement, rank, FIELD_REAL),
    {0},
};

bool store_task_settle(struct store *store, int64_t task, double from_cost, double winner_cost,
                       struct error *err)
{
    const struct settlement settlement = {task, from_cost, winner_cost,
                                          nextafter(winner_cost, INFINITY)};
    return query_run(store, "trials_settle", settlement_fields, &settlement, err);
}

bool store_trial_rank(struct store *store, int64_t task, const char *config, double rank,
                      struct error *err)
{
    const struct trial_record trial = {.task = task, .config = config, .rank = rank};
    return query_run(store, "trial_rank", trial_fields, &trial, err);
}

bool store_each_trial(struct store *store, int64_t task, enum trial_order order,
                      trial_visitor *visit, void *context, struct error *err)
{
    const char *by_arrival = task ? "trials_by_arrival" : "trials";
    const char *name = order == TRIALS_BY_RANK ? "trials_by_rank" : by_arrival;
    struct trial_record trial = {.task = task};
    struct sql_query query = query_start(store, name, trial_fields, &trial);
    while (query_next(&query, &trial) && visit(context, &trial)) {
    }
    return query_end(&query, err);
}

bool store_each_winner_first(struct store *store, int64_t task, const char *terms,
                             trial_visitor *visit, void *context, struct error *err)
{
    // Empty terms are met by every trial, so that the best is the winner.
    struct trial_record winner = {.task = task, .audit = terms};
    if (!terms || !*terms) {
        return store_each_trial(store, task, TRIALS_BY_RANK, visit, context, err);
    }
    struct sql_query first = query_start(store, "trial_best_audited", trial_fields, &winner);
    bool has_winner = query_next(&first, &winner);
    bool ok = true;
    if (!has_winner || visit(context, &winner)) {
        struct trial_record trial = {.task = task};
        struct sql_query rest = query_start(store, "trials_by_rank", trial_fields, &trial);
        while (
            query_next(&rest, &trial) &&
            ((has_winner && strcmp(trial.config, winner.config) == 0) || visit(context, &trial))) {
        }
        ok = query_end(&rest, err);
    }
    return query_end(&first, err) && ok;
}
