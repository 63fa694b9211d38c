#include "results/report/transfer.h"

#include <stdio.h>

// The configuration as the space spells it, to be freed, or null if it has no such thing.
static char *adapt(const char *config, const struct space *space, bool *is_refitted)
{
    if (!space) {
        return xstrdup(config);
    }
    uint32_t *choices = space_config_new(space);
    *is_refitted = !space_config_parse(space, config, choices);
    bool is_valid =
        (!*is_refitted || space_config_fit(space, config, choices)) && space_allows(space, choices);
    char *adapted = is_valid ? space_config_json(space, choices) : NULL;
    free(choices);
    return adapted;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left;
    const struct row *b = *(const struct row *const *)right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static const struct row *median_neighbour(const struct table *table, const uint32_t *cells)
{
    enum {
        LEAST_KNOBS = 3 // With fewer, a neighbour has too little in common.
    };
    const struct row **neighbours = NULL;
    size_t count = 0;
    for (size_t i = 0; table->column_count >= LEAST_KNOBS && i < table->row_count; i++) {
        if (outcome_has_time(table->rows[i].status) && table_distance(table, i, cells) == 1) {
            *ARRAY_PUSH(neighbours, count) = &table->rows[i];
        }
    }
    if (count == 0) {
        return NULL;
    }
    qsort(neighbours, count, sizeof *neighbours, compare_ranks);
    const struct row *median = neighbours[count / 2];
    free(neighbours);
    return median;
}

static void look_for(const struct study *study, const uint32_t *cells, struct transfer *transfer)
{
    const struct table *table = &study->table;
    uint32_t found = table_find(table, cells);
    transfer->kind = found == TABLE_NONE ? TRANSFER_NEIGHBOURS : TRANSFER_MEASURED;
    const struct row *row =
        found == TABLE_NONE ? median_neighbour(table, cells) : &table->rows[found];
    if (!row) {
        transfer->kind = TRANSFER_UNTRIED;
        return;
    }
    transfer->status = row->status;
    transfer->cost = row->cost;
    transfer->gap = study_gap(study, row);
}

struct transfer transfer_find(const char *config, struct study *study, const struct space *space)
{
    struct transfer transfer = {.kind = TRANSFER_INVALID};
    char *adapted = adapt(config, space, &transfer.is_refitted);
    uint32_t *cells = xcalloc(study->table.column_count, sizeof *cells);
    if (adapted && table_locate(&study->table, adapted, cells)) {
        look_for(study, cells, &transfer);
    }
    free(cells);
    free(adapted);
    return transfer;
}

struct short_text gap_text(double gap, enum outcome_status status)
{
    struct short_text out = {0};
    const char *bound = status == OUTCOME_SLOW ? "≥ " : "";
    if (gap < 0.0005 && status == OUTCOME_OK) {
        snprintf(out.text, sizeof out.text, gap == 0 ? "best" : "tie");
    } else if (gap < 1) {
        snprintf(out.text, sizeof out.text, "%s+%.*f%%", bound, gap < 0.0995, 100 * gap);
    } else if (!isnan(gap)) {
        snprintf(out.text, sizeof out.text, "%s%.*f×", bound, gap < 8.95, fmin(1 + gap, 1e15));
    }
    return out;
}

struct short_text transfer_text(const struct transfer *transfer)
{
    struct short_text out;
    const struct short_text gap = gap_text(transfer->gap, transfer->status);
    const char *text = transfer->kind == TRANSFER_INVALID   ? "invalid"
                       : transfer->kind == TRANSFER_UNTRIED ? "untried"
                       : outcome_has_time(transfer->status) && *gap.text
                           ? gap.text
                           : outcome_status_name(transfer->status);
    snprintf(out.text, sizeof out.text, "%s%.80s",
             transfer->kind == TRANSFER_NEIGHBOURS ? "~ " : "", text);
    return out;
}
