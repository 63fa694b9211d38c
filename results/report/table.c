#include "results/report/table.h"

static void add_column(struct table *table, const char *name)
{
    bool is_new = false;
    union map_value *index = map_put(&table->by_name, name, strlen(name), &is_new);
    if (is_new) {
        index->number = table->column_count;
        ARRAY_PUSH(table->columns, table->column_count)->name = xstrdup(name);
    }
}

void table_name_columns(struct table *table, const struct space *space)
{
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        add_column(table, space_knob_name(space, knob));
    }
}

static struct table_column *column_of(const struct table *table, const struct slice *member)
{
    const struct slice *key = slice_key(member);
    char *name = key->escaped ? slice_text(key) : NULL;
    const union map_value *index = name ? map_find(&table->by_name, name, strlen(name))
                                        : map_find(&table->by_name, key->text + 1, key->length - 2);
    free(name);
    return index ? &table->columns[index->number] : NULL;
}

static const struct slice *scan(struct table *table, const char *config)
{
    const char *stop = NULL;
    bool scanned = slices_scan(&table->scanned, config, &stop);
    return scanned && slice_is(table->scanned.items, SLICE_OBJECT) ? table->scanned.items : NULL;
}

static void add_parts(struct strings *parts, const struct slice *value)
{
    if (value->kind == SLICE_ARRAY) {
        SLICE_EACH(part, value)
        {
            add_parts(parts, part);
        }
    } else {
        strings_add_owned(parts, value->kind == SLICE_STRING
                                     ? slice_text(value)
                                     : xstrndup(value->text, value->length));
    }
}

static uint32_t intern(struct table_column *column, const struct slice *value)
{
    bool added = false;
    union map_value *index = map_put(&column->by_json, value->text, value->length, &added);
    if (added) {
        index->number = column->value_count;
        struct column_value *fresh = ARRAY_PUSH(column->values, column->value_count);
        add_parts(&fresh->parts, value);
        fresh->word = strings_join(&fresh->parts, ",");
    }
    return index->number;
}

static uint32_t look_up(struct table_column *column, const struct slice *value)
{
    const union map_value *index = map_find(&column->by_json, value->text, value->length);
    return index ? index->number : TABLE_NONE;
}

static bool fill_cells(const struct table *table, const struct slice *config, uint32_t *cells,
                       uint32_t (*number)(struct table_column *column, const struct slice *value))
{
    if (!config || slice_count(config) != table->column_count) {
        return false;
    }
    SLICE_EACH(member, config)
    {
        struct table_column *column = column_of(table, member);
        if (!column) {
            return false;
        }
        cells[column - table->columns] = number(column, member);
    }
    return true;
}

// Other tools may record only the runs.
static double measuring_ms(const struct trial_record *trial)
{
    double runs_ns = 0;
    for (size_t i = 0; trial->record && i < trial->outcome.sample_count; i++) {
        runs_ns += trial->outcome.samples[i];
    }
    return trial->outcome.wall_ms > 0 ? trial->outcome.wall_ms : runs_ns / 1e6;
}

struct row *table_add(struct table *table, const struct trial_record *trial)
{
    const struct slice *config = scan(table, trial->config);
    if (table->column_count == 0 && table->row_count == 0) {
        SLICE_EACH(member, config)
        {
            char *name = slice_text(slice_key(member));
            add_column(table, name);
            free(name);
        }
    }
    size_t width = table->column_count ? table->column_count : 1;
    table->cells = array_grow(table->cells, table->row_count, width * sizeof *table->cells);
    if (!fill_cells(table, config, table->cells + table->row_count * table->column_count, intern)) {
        return NULL;
    }
    const struct outcome *outcome = &trial->outcome;
    struct row *row = ARRAY_PUSH(table->rows, table->row_count);
    *row = (struct row){
        .status = outcome->status,
        .cause = TABLE_NONE,
        .runs = outcome->sample_count,
        .confirmed = trial->confirmed,
        .time_ns = outcome->time_ns,
        .cost = trial->cost,
        .rank = outcome->status == OUTCOME_OK ? trial->rank : trial->cost,
        .spread = (float)outcome_spread(outcome),
        .build_ms = (float)trial->build_ms,
        .wall_ms = (float)measuring_ms(trial),
    };
    table_add_metrics(table, outcome->metrics);
    return row;
}

bool table_locate(struct table *table, const char *config, uint32_t *cells)
{
    return fill_cells(table, scan(table, config), cells, look_up);
}

size_t table_distance(const struct table *table, size_t row, const uint32_t *cells)
{
    const uint32_t *own = table_cells(table, row);
    size_t distance = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        distance += own[i] != cells[i];
    }
    return distance;
}

int row_compare(const struct row *a, const struct row *b)
{
    if (a->status != b->status) {
        return a->status < b->status ? -1 : 1;
    }
    if (a->is_past_limits != b->is_past_limits) {
        return a->is_past_limits ? 1 : -1;
    }
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return (a->cost > b->cost) - (a->cost < b->cost);
}

uint32_t table_find(const struct table *table, const uint32_t *cells)
{
    uint32_t best = TABLE_NONE;
    for (size_t row = 0; row < table->row_count; row++) {
        if (table_distance(table, row, cells) == 0 &&
            (best == TABLE_NONE || row_compare(&table->rows[row], &table->rows[best]) < 0)) {
            best = row;
        }
    }
    return best;
}

char *table_words(const struct table *table, size_t row)
{
    bool is_brief = table->column_count > SPACE_MANY_KNOBS && table->default_row != TABLE_NONE;
    struct strings words = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const struct table_column *column = &table->columns[i];
        const char *word = column->values[table_cells(table, row)[i]].word;
        if (!is_brief || table_cells(table, row)[i] != table_cells(table, table->default_row)[i]) {
            strings_format(&words, "%s=%s", column->name, word);
        }
    }
    char *line =
        is_brief && words.count == 0 ? xstrdup("(the default)") : strings_command_line(&words);
    strings_clear(&words);
    return line;
}

void table_clear(struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct table_column *column = &table->columns[i];
        for (size_t j = 0; j < column->value_count; j++) {
            free(column->values[j].word);
            strings_clear(&column->values[j].parts);
        }
        free(column->values);
        free(column->name);
        map_clear(&column->by_json, NULL);
    }
    for (size_t i = 0; i < table->metric_count; i++) {
        free(table->metrics[i].name);
        free(table->metrics[i].values);
    }
    free(table->metrics);
    free(table->columns);
    free(table->rows);
    free(table->cells);
    slices_clear(&table->scanned);
    map_clear(&table->by_name, NULL);
    *table = (struct table){0};
}
