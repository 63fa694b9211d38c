#include "cli/listing.h"

#include <stdarg.h>
#include <stdio.h>

void listing_cell(struct listing *listing, const char *format, ...)
{
    char cell[512];
    va_list args;
    va_start(args, format);
    vsnprintf(cell, sizeof cell, format, args);
    va_end(args);
    text_blank_controls(cell);
    strings_add(&listing->cells, cell);
}

void listing_json(cJSON *object)
{
    struct text line = {0};
    json_write(&line, object);
    puts(line.data);
    text_clear(&line);
    cJSON_Delete(object);
}

size_t listing_width(const char *cell)
{
    size_t width = 0;
    for (; *cell; cell++) {
        width += (*cell & 0xc0) != 0x80;
    }
    return width;
}

static void print_row(const char *const *cells, const size_t *widths, size_t columns)
{
    while (columns > 1 && !*cells[columns - 1]) {
        columns--;
    }
    for (size_t i = 0; i + 1 < columns; i++) {
        printf("%s%*s", cells[i], (int)(widths[i] - listing_width(cells[i]) + 2), "");
    }
    puts(cells[columns - 1]);
}

static void print_columns(const struct listing *listing)
{
    const char *const *cells = (const char *const *)listing->cells.items;
    size_t columns = 1;
    while (listing->headings[columns]) {
        columns++;
    }
    size_t *widths = xcalloc(columns, sizeof *widths);
    for (size_t i = 0; i < columns + listing->cells.count; i++) {
        size_t width = listing_width(i < columns ? listing->headings[i] : cells[i - columns]);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    print_row(listing->headings, widths, columns);
    for (size_t i = 0; i < listing->cells.count; i += columns) {
        print_row(cells + i, widths, columns);
    }
    free(widths);
}

void listing_finish(struct listing *listing, const char *if_empty)
{
    if (listing->cells.count) {
        print_columns(listing);
    } else if (!listing->as_json) {
        fprintf(stderr, "%s\n", if_empty);
    }
    strings_clear(&listing->cells);
}

struct short_text span_text(double seconds)
{
    struct short_text out;
    if (seconds < 120) {
        snprintf(out.text, sizeof out.text, "%.0f s", seconds);
    } else if (seconds < 2 * 3600) {
        snprintf(out.text, sizeof out.text, "%.0f min", seconds / 60);
    } else if (seconds < 48 * 3600) {
        snprintf(out.text, sizeof out.text, "%.1f h", seconds / 3600);
    } else {
        snprintf(out.text, sizeof out.text, "%.0f days", seconds / (24 * 3600));
    }
    return out;
}
