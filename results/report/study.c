#include "results/report/study.h"

#include "space/spec/secrets.h"
#include "space/walk.h"

enum {
    SPARSEST_SPACE = 1000 // Combinations for each trial, beyond which it is not worth counting.
};

struct reading {
    struct study *study;
    const struct stored_task *stored;
};

static bool read_trial(void *context, const struct trial_record *trial)
{
    const struct reading *reading = context;
    struct study *study = reading->study;
    struct row *row =
        stored_task_allows(reading->stored, trial->config) ? table_add(&study->table, trial) : NULL;
    if (!row) {
        study->invalid++;
    } else if (!outcome_has_time(trial->outcome.status)) {
        failures_add(&study->failures, &study->table, trial->outcome.message);
    } else if (!limits_admit(reading->stored->limits, &trial->outcome)) {
        row->is_past_limits = true;
        study->past_limits += row->status == OUTCOME_OK;
    }
    return true;
}

static uint32_t row_of(struct table *table, const char *config)
{
    uint32_t *cells = xcalloc(table->column_count, sizeof *cells);
    bool located = config && table_locate(table, config, cells);
    uint32_t row = located ? table_find(table, cells) : TABLE_NONE;
    free(cells);
    return row;
}

static bool covers_space(size_t trials, const struct space *space)
{
    double combinations = 1;
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        combinations *= space_choice_count(space, knob);
    }
    if (combinations > (double)trials * SPARSEST_SPACE) {
        return false;
    }
    struct walker *walker = walker_new(space);
    const struct space_size size = walker_size(walker);
    walker_free(walker);
    return size.exact && size.count <= (double)trials;
}

static void find_idle_knobs(struct study *study, const struct stored_task *stored)
{
    const struct space *space = stored->space;
    study->is_idle = xcalloc(study->table.column_count, sizeof *study->is_idle);
    if (space && stored->best_config) {
        uint32_t *config = space_config_new(space);
        space_config_parse(space, stored->best_config, config);
        for (size_t knob = 0; knob < space_knob_count(space); knob++) {
            study->is_idle[knob] = !space_knob_active(space, config, knob);
        }
        free(config);
    }
}

// Earlier releases stored messages as they came.
static void mask_failures(struct failures *failures, const struct spec *spec)
{
    for (size_t i = 0; i < failures->count; i++) {
        spec_mask(spec, &failures->items[i].cause);
        spec_mask(spec, &failures->items[i].message);
    }
}

struct study *study_read(struct store *store, const struct stored_task *stored, const char *pareto,
                         struct error *err)
{
    struct study *study = xcalloc(1, sizeof *study);
    struct table *table = &study->table;
    if (stored->space) {
        table_name_columns(table, stored->space);
    }
    if (!store_each_trial(store, stored->task->id, TRIALS_BY_ARRIVAL, read_trial,
                          &(struct reading){study, stored}, err)) {
        study_free(study);
        return NULL;
    }
    mask_failures(&study->failures, stored->spec);
    study->axes = axes_new(table, stored->space);
    study->winner = row_of(table, stored->best_config);
    study->baseline = row_of(table, stored->task->default_config);
    table->default_row = stored->space ? study->baseline : TABLE_NONE;
    study->fronts = pareto_plan(table, stored, pareto);
    if (limits_exist(stored->limits)) {
        strings_add_all(&study->limits, stored->limits.texts);
    }
    study->is_exhaustive = stored->space && covers_space(table->row_count, stored->space);
    find_idle_knobs(study, stored);
    return study;
}

// A slow trial stands at its lower bound, but it lost to the winner whatever that is.
static int compare_rows(const void *left, const void *right, void *context)
{
    const struct study *study = context;
    const struct row *rows = study->table.rows;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    if (a == study->winner || b == study->winner) {
        return (b == study->winner) - (a == study->winner);
    }
    int order = (rows[a].rank > rows[b].rank) - (rows[a].rank < rows[b].rank);
    order = order ? order : row_compare(&rows[a], &rows[b]);
    return order ? order : (a > b) - (a < b);
}

// The rows that have a cost and are within the limits, best first. None, if there is no winner.
static uint32_t *rank_rows(struct study *study, size_t *count)
{
    const struct table *table = &study->table;
    uint32_t *ranking = xcalloc(table->row_count, sizeof *ranking);
    for (uint32_t row = 0; study->winner != TABLE_NONE && row < table->row_count; row++) {
        if (outcome_has_time(table->rows[row].status) && !table->rows[row].is_past_limits) {
            ranking[(*count)++] = row;
        }
    }
    qsort_r(ranking, *count, sizeof *ranking, compare_rows, study);
    return ranking;
}

static void find_top(struct study *study, const uint32_t *ranking, size_t ranked, size_t wanted)
{
    const struct table *table = &study->table;
    struct map seen = {0};
    for (size_t i = 0; i < ranked && study->top_count < wanted; i++) {
        bool is_new = false;
        map_put(&seen, table_cells(table, ranking[i]), table->column_count * sizeof(uint32_t),
                &is_new);
        if (is_new) {
            *ARRAY_PUSH(study->top, study->top_count) = ranking[i];
        }
    }
    map_clear(&seen, NULL);
}

static void add_up_spending(struct study *study)
{
    for (size_t i = 0; i < study->table.row_count; i++) {
        const struct row *row = &study->table.rows[i];
        struct spending *spending = &study->spending[row->status];
        spending->trials++;
        spending->build_ms += row->build_ms;
        spending->measure_ms += row->wall_ms;
    }
}

void study_analyse(struct study *study, size_t top)
{
    size_t ranked = 0;
    uint32_t *ranking = rank_rows(study, &ranked);
    failures_finish(&study->failures, &study->table);
    add_up_spending(study);
    find_top(study, ranking, ranked, top);
    study_find_convergence(study);
    study_find_knobs(study, ranking, ranked);
    study_find_edges(study);
    for (size_t i = 0; i < study->fronts.count; i++) {
        pareto_find(&study->fronts.items[i], &study->table);
    }
    free(ranking);
}

double study_gap(const struct study *study, const struct row *row)
{
    double best = study->winner == TABLE_NONE ? 0 : study->table.rows[study->winner].rank;
    return best == 0 || row->is_past_limits ? NAN : fmax(0, row->rank - best) / fabs(best);
}

void study_free(struct study *study)
{
    if (study) {
        free(study->is_idle);
        strings_clear(&study->limits);
        pareto_clear(&study->fronts);
        free(study->top);
        free(study->convergence.steps);
        free(study->knobs);
        free(study->edges);
        failures_clear(&study->failures);
        axes_clear(&study->axes);
        table_clear(&study->table);
        free(study);
    }
}
