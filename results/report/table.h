// A task's trials in columns, with each knob's values numbered. It needs no spec, so that imported
// results are analysed as ours are.
#pragma once

#include "base/map.h"
#include "results/formats/slice.h"
#include "schema/store/store.h"
#include "space/space.h"

#define TABLE_NONE UINT32_MAX

struct column_value {
    char *word;           // As `tune try` takes it, after the "=".
    struct strings parts; // One for a plain value.
};

struct table_column {
    char *name;
    struct column_value *values; // Those that were tried.
    size_t value_count;
    struct map by_json;
};

struct row {
    enum outcome_status status;
    uint32_t cause; // Among the study's failures, or TABLE_NONE.
    uint32_t runs;
    bool confirmed;
    bool is_past_limits; // It has a time, and cannot win.
    double time_ns;
    double cost; // For a slow trial, a lower bound.
    double rank; // The same, but a lucky first time ranks behind the winner of a final.
    float spread;
    float build_ms;
    float wall_ms;
};

struct metric_column {
    char *name;
    double *values; // One a row, NaN where it has none.
};

// Starts as {0}.
struct table {
    struct table_column *columns;
    size_t column_count;
    struct row *rows; // In the order of arrival.
    size_t row_count;
    uint32_t *cells;               // Row by row, indexes into the columns' values.
    struct metric_column *metrics; // Other than time.
    size_t metric_count;
    uint32_t default_row; // Set by the study. Only with many knobs is it read.
    struct slices scanned;
    struct map by_name;
};

// Takes the columns, and their order, from a space. Otherwise the first trial gives them.
void table_name_columns(struct table *table, const struct space *space);

// Null if the trial has other knobs than the table. The row moves at the next addition.
struct row *table_add(struct table *table, const struct trial_record *trial);

// Writes a configuration's cells, with TABLE_NONE for a value that was never tried. False if it has
// other knobs than the table.
bool table_locate(struct table *table, const char *config, uint32_t *cells);

static inline const uint32_t *table_cells(const struct table *table, size_t row)
{
    return table->cells + row * table->column_count;
}

// How many knobs differ between a row and these cells.
size_t table_distance(const struct table *table, size_t row, const uint32_t *cells);

// Negative if `a` did better than `b`: by status, by the limits, and then by rank.
int row_compare(const struct row *a, const struct row *b);

// The best row that has these cells, since imported results may repeat, or TABLE_NONE.
uint32_t table_find(const struct table *table, const uint32_t *cells);

// For table_add(): the last row's, as an outcome holds them.
void table_add_metrics(struct table *table, const char *metrics);

// A row's value of a metric or of "time", in nanoseconds. NaN if it has none.
double table_metric(const struct table *table, size_t row, const char *name);

// As space_config_line(): "VEC=16 ROWS=4,32,6", quoted for a shell.
NEVER_NULL char *table_words(const struct table *table, size_t row);
void table_clear(struct table *table);
