// What a cost can be plotted against: a plain knob, or one part of a compound one.
#pragma once

#include "results/report/table.h"

struct axis_level {
    const char *word; // Borrowed from the table.
    double number;    // NaN for a label.
};

struct axis {
    char *name; // "VEC", or "ROWS[2]".
    size_t column;
    size_t part;
    bool is_part;
    bool is_numeric;
    struct axis_level *levels; // Those that were tried, in order.
    size_t level_count;
    uint32_t *level_of; // For each of the column's values.

    // Of a numeric axis: what the space offers or, without one, what was tried.
    double low;
    double high;
    size_t choice_count;
};

struct axes {
    struct axis *items; // In the order of the columns.
    size_t count;
};

// Borrows the table, whose columns must be those of `space` unless that is null.
struct axes axes_new(const struct table *table, const struct space *space);
void axes_clear(struct axes *axes);

static inline uint32_t axis_level(const struct axis *axis, const struct table *table, size_t row)
{
    return axis->level_of[table_cells(table, row)[axis->column]];
}
