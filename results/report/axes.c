#include "results/report/axes.h"

struct entry {
    struct axis_level level;
    uint32_t value;
};

static double number_of(const char *word)
{
    char *end = NULL;
    double number = strtod(word, &end);
    return *word && !*end && isfinite(number) ? number : NAN;
}

// Numbers come before labels.
static int compare_entries(const void *left, const void *right)
{
    const struct axis_level *a = &((const struct entry *)left)->level;
    const struct axis_level *b = &((const struct entry *)right)->level;
    if (!isnan(a->number) != !isnan(b->number)) {
        return isnan(a->number) ? 1 : -1;
    }
    int order = (a->number > b->number) - (a->number < b->number);
    return order ? order : strcmp(a->word, b->word);
}

static void find_levels(struct axis *axis, const struct table_column *column)
{
    struct entry *entries = xcalloc(column->value_count, sizeof *entries);
    for (uint32_t i = 0; i < column->value_count; i++) {
        const struct column_value *value = &column->values[i];
        const char *word = axis->is_part ? value->parts.items[axis->part] : value->word;
        entries[i] = (struct entry){{word, number_of(word)}, i};
    }
    qsort(entries, column->value_count, sizeof *entries, compare_entries);
    axis->level_of = xcalloc(column->value_count, sizeof *axis->level_of);
    for (size_t i = 0; i < column->value_count; i++) {
        if (i == 0 || compare_entries(&entries[i - 1], &entries[i]) != 0) {
            *ARRAY_PUSH(axis->levels, axis->level_count) = entries[i].level;
        }
        axis->level_of[entries[i].value] = axis->level_count - 1;
    }
    axis->low = entries[0].level.number;
    axis->high = entries[column->value_count - 1].level.number;
    axis->is_numeric = !isnan(axis->high);
    axis->choice_count = axis->level_count;
    free(entries);
}

// The space knows which numbers are sizes and which, as in a loop order, only labels.
static void consult_space(struct axis *axis, const struct space *space)
{
    size_t count = 0;
    const struct feature *features = space_features(space, &count);
    size_t at = 0;
    while (at < count && features[at].knob != axis->column) {
        at++;
    }
    at += axis->part;
    axis->is_numeric = axis->is_numeric && at < count && features[at].knob == axis->column &&
                       features[at].kind == FEATURE_SIZE;
    if (axis->is_numeric) {
        axis->low = features[at].low;
        axis->high = features[at].high;
        axis->choice_count = space_choice_count(space, axis->column);
    }
}

// Values of unequal lengths are taken whole.
static size_t count_parts(const struct table_column *column)
{
    size_t parts = column->values[0].parts.count;
    for (size_t i = 1; i < column->value_count; i++) {
        parts = column->values[i].parts.count == parts ? parts : 1;
    }
    return parts > 1 ? parts : 1;
}

struct axes axes_new(const struct table *table, const struct space *space)
{
    struct axes axes = {0};
    for (size_t i = 0; table->row_count > 0 && i < table->column_count; i++) {
        const struct table_column *column = &table->columns[i];
        size_t parts = count_parts(column);
        for (size_t part = 0; part < parts; part++) {
            struct axis *axis = ARRAY_PUSH(axes.items, axes.count);
            *axis = (struct axis){.column = i, .part = part, .is_part = parts > 1};
            axis->name = parts > 1 ? xformat("%s[%zu]", column->name, part) : xstrdup(column->name);
            find_levels(axis, column);
            if (space) {
                consult_space(axis, space);
            }
        }
    }
    return axes;
}

void axes_clear(struct axes *axes)
{
    for (size_t i = 0; i < axes->count; i++) {
        free(axes->items[i].name);
        free(axes->items[i].levels);
        free(axes->items[i].level_of);
    }
    free(axes->items);
    *axes = (struct axes){0};
}
