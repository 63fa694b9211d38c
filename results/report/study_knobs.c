// What the trials say of each knob: how much it matters, its best values, and whether its range
// may be too narrow.
#include "results/report/importance.h"
#include "results/report/study.h"

enum {
    LEAST_FOR_AN_EDGE = 3 // Of two values, both are edges.
};

static void find_best_values(const struct table *table, const uint32_t *ranking, size_t ranked,
                             struct knob_finding *knob)
{
    for (size_t i = 0; i < ranked && knob->best_count < STUDY_BEST_VALUES; i++) {
        uint32_t value = table_cells(table, ranking[i])[knob->column];
        bool is_new = true;
        for (size_t j = 0; j < knob->best_count; j++) {
            is_new = is_new && table_cells(table, knob->best_rows[j])[knob->column] != value;
        }
        if (is_new) {
            knob->best_rows[knob->best_count++] = ranking[i];
        }
    }
}

static int compare_knobs(const void *left, const void *right)
{
    const struct knob_finding *a = left;
    const struct knob_finding *b = right;
    if (a->importance != b->importance) {
        return a->importance > b->importance ? -1 : 1;
    }
    return (a->column > b->column) - (a->column < b->column);
}

void study_find_knobs(struct study *study, const uint32_t *ranking, size_t ranked)
{
    const struct table *table = &study->table;
    double *shares = xcalloc(table->column_count, sizeof *shares);
    study->explained = importance_find(table, &study->axes, shares);
    study->knobs = xcalloc(table->column_count, sizeof *study->knobs);
    for (size_t i = 0; i < table->column_count; i++) {
        study->knobs[i] = (struct knob_finding){.column = i, .importance = shares[i]};
        find_best_values(table, ranking, ranked, &study->knobs[i]);
    }
    qsort(study->knobs, table->column_count, sizeof *study->knobs, compare_knobs);
    free(shares);
}

const char *study_importance_caveat(const struct study *study)
{
    size_t timed = study->spending[OUTCOME_OK].trials + study->spending[OUTCOME_SLOW].trials;
    if (study->table.column_count > 0 && study->knobs[0].importance > 0) {
        return NULL;
    }
    return timed < IMPORTANCE_LEAST_TRIALS ? "There are too few results to say which knobs matter."
                                           : "No knob's effect stands out from the noise.";
}

static const struct axis_level *winning_level(const struct study *study, const struct axis *axis)
{
    return &axis->levels[axis_level(axis, &study->table, study->winner)];
}

static bool is_least_count(double number)
{
    return number == 0 || fabs(number) == 1; // AutoTVM writes -1 for what a split leaves over.
}

// As in a split whose other parts are all 1.
static bool takes_whole_extent(const struct study *study, const struct axis *axis)
{
    for (size_t i = 0; i < study->axes.count; i++) {
        const struct axis *other = &study->axes.items[i];
        if (other != axis && other->column == axis->column &&
            winning_level(study, other)->number != 1) {
            return false;
        }
    }
    return axis->is_part;
}

// A compound knob nearly always has a part that can go no further, so those are passed over.
static void check_axis(struct study *study, const struct axis *axis)
{
    double value = winning_level(study, axis)->number;
    if (!axis->is_numeric || axis->choice_count < LEAST_FOR_AN_EDGE || axis->low == axis->high ||
        (value != axis->low && value != axis->high)) {
        return;
    }
    struct edge edge = {axis, .is_high = value == axis->high};
    edge.can_widen = edge.is_high ? !takes_whole_extent(study, axis) : !is_least_count(value);
    if (edge.can_widen || !axis->is_part) {
        *ARRAY_PUSH(study->edges, study->edge_count) = edge;
    }
}

// A knob whose `when` fails has its first value, which says nothing.
void study_find_edges(struct study *study)
{
    for (size_t i = 0; study->winner != TABLE_NONE && i < study->table.column_count; i++) {
        size_t column = study->knobs[i].column;
        for (size_t j = 0; !study->is_idle[column] && j < study->axes.count; j++) {
            if (study->axes.items[j].column == column) {
                check_axis(study, &study->axes.items[j]);
            }
        }
    }
}

char *study_edge_text(const struct study *study, const struct edge *edge)
{
    const struct axis *axis = edge->axis;
    const char *advice =
        edge->is_high ? ": a larger value may do better" : ": a smaller value may do better";
    return xformat("%s=%s is at the %s edge of its range, %s to %s%s.", axis->name,
                   winning_level(study, axis)->word, edge->is_high ? "upper" : "lower",
                   number_text(axis->low).text, number_text(axis->high).text,
                   edge->can_widen ? advice : "");
}
