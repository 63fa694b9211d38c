// Reads weighted shapes from a table whose columns are shape variables.
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/text_file.h"
#include "space/spec/csv.h"
#include "space/spec/shapes.h"

enum {
    LARGEST_FILE = 4 << 20,
    MOST_COLUMNS = 256,
};

// `words` ends in null.
static bool is_one_of(const char *cell, const char *const *words)
{
    while (*words && strcasecmp(cell, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

// A column for people, even if it holds numbers. pandas leaves its index's heading empty.
static bool is_label(const char *heading)
{
    return is_one_of(heading, (const char *[]){"", "name", "label", "layer", "id", NULL});
}

static bool is_summary_row(const struct strings *cells)
{
    static const char *const words[] = {"total", "totals", "subtotal", "grand total", NULL};
    bool found = false;
    for (size_t i = 0; i < cells->count; i++) {
        found = found || is_one_of(cells->items[i], words);
    }
    return found;
}

static bool is_weight(const char *heading)
{
    return strcasecmp(heading, "weight") == 0;
}

// "1,024" and "1.024" are 1024 in some countries, and just over 1 in the others.
static bool may_group_thousands(const char *cell, char mark)
{
    size_t digits = strspn(cell, "0123456789");
    return digits >= 1 && digits <= 3 && cell[0] != '0' && cell[digits] == mark &&
           strspn(cell + digits + 1, "0123456789") == 3 && !strpbrk(cell, "eE");
}

// Takes a decimal point or comma, an exponent, and a percentage.
static bool parse_number(const char *cell, double *out)
{
    char *pointed = xstrdup(cell);
    char *comma = strchr(pointed, ',');
    if (comma) {
        *comma = '.';
    }
    char *end;
    *out = strtod(pointed, &end);
    bool percent = strcmp(end + strspn(end, " "), "%") == 0;
    bool ok = end != pointed && (!*end || percent) && isfinite(*out);
    *out /= percent ? 100 : 1;
    free(pointed);
    return ok;
}

static bool has_number(const struct strings *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        double number;
        if (parse_number(cells->items[i], &number)) {
            return true;
        }
    }
    return false;
}

// Gives a heading the letter case that the spec's own variable has.
static void match_case(char **heading, const struct shape *base)
{
    for (size_t i = 0; i < base->count && !shape_get(base, *heading); i++) {
        if (strcasecmp(*heading, base->variables[i].name) == 0) {
            xstrset(heading, base->variables[i].name);
        }
    }
}

// Empties the heading of each column that is no known variable, and starts with text.
static void settle_headings(struct strings *headings, const struct strings *first_row,
                            const struct shape *base)
{
    for (size_t i = 0; i < headings->count; i++) {
        match_case(&headings->items[i], base);
        char *heading = headings->items[i];
        const char *cell = i < first_row->count ? first_row->items[i] : "";
        if (!shape_get(base, heading) && !is_weight(heading) &&
            !isdigit((unsigned char)cell[*cell == '-'])) {
            *heading = '\0';
        }
    }
}

static bool check_headings(const struct strings *headings, struct error *err)
{
    if (!headings->count || headings->count > MOST_COLUMNS) {
        return error_input(err, "expected up to %d headings, such as M,N,weight, above the numbers",
                           MOST_COLUMNS);
    }
    for (size_t i = 0; i < headings->count; i++) {
        const char *heading = headings->items[i];
        const struct strings earlier = {headings->items, i};
        if (!is_label(heading) && !text_is_identifier(heading)) {
            return error_input(err, "the heading '%.80s' cannot be a shape variable's name",
                               heading);
        }
        if (!is_label(heading) && strings_contain(&earlier, heading)) {
            return error_input(err, "two columns are headed '%s'", heading);
        }
    }
    return true;
}

static bool read_cell(const char *cell, bool whole, char separator, double *out, struct error *err)
{
    bool point_is_decimal = !whole && separator != ';';
    if (may_group_thousands(cell, ',') || (!point_is_decimal && may_group_thousands(cell, '.'))) {
        return error_input(err,
                           "'%.80s' is ambiguous: save it with no thousands separator, and with "
                           "other than three decimals",
                           cell);
    }
    if (!parse_number(cell, out) || (whole && (*out != floor(*out) || fabs(*out) >= 0x1p53))) {
        return error_input(err, "expected a %snumber, found '%.80s'", whole ? "whole " : "", cell);
    }
    return true;
}

static bool read_row(const struct strings *headings, const struct strings *cells, char separator,
                     struct spec_shape *row, struct error *err)
{
    for (size_t i = headings->count; i < cells->count; i++) {
        if (*cells->items[i]) {
            return error_input(err, "there are more cells than the %zu headings", headings->count);
        }
    }
    for (size_t i = 0; i < headings->count; i++) {
        const char *heading = headings->items[i];
        const char *cell = i < cells->count ? cells->items[i] : "";
        double number;
        if (is_label(heading)) {
            continue;
        }
        if (!read_cell(cell, !is_weight(heading), separator, &number, err)) {
            return error_wrap(err, "column %s", heading);
        }
        if (is_weight(heading)) {
            row->weight = number;
        } else {
            shape_set(&row->shape, heading, (int64_t)number);
        }
    }
    return true;
}

// The headings are the last row above the numbers, so titles are skipped.
static bool read_table(struct shape_list *list, struct csv *csv, struct error *err)
{
    struct strings headings = {0};
    struct strings cells = {0};
    while (csv_next_row(csv, &cells) && !has_number(&cells)) {
        strings_clear(&headings);
        strings_add_all(&headings, &cells);
    }
    settle_headings(&headings, &cells, list->base);
    bool ok = (cells.count || error_input(err, "there is no row of numbers")) &&
              check_headings(&headings, err);
    while (ok && cells.count) {
        struct spec_shape row = {shape_copy(list->base), 1};
        ok = is_summary_row(&cells) || (read_row(&headings, &cells, csv->separator, &row, err) &&
                                        shape_list_add(list, &row.shape, row.weight, err));
        shape_clear(&row.shape);
        if (ok) {
            csv_next_row(csv, &cells);
        }
    }
    strings_clear(&headings);
    strings_clear(&cells);
    return ok;
}

bool shape_list_read_csv(struct shape_list *list, const char *path, struct error *err)
{
    struct text text = {0};
    bool ok = text_file_read(path, LARGEST_FILE, &text, err);
    if (ok && strlen(text.data) != text.length) {
        ok = error_input(err, "'%s' is UTF-16 or a workbook: save it as \"CSV UTF-8\"", path);
    }
    if (ok) {
        struct csv csv = csv_open(text.data);
        ok = read_table(list, &csv, err) || error_wrap(err, "'%s', line %zu", path, csv.line);
    }
    text_clear(&text);
    return ok;
}
