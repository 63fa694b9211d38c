#include "space/spec/csv.h"

// The separator that the most lines have, outside quotes. A comma loses a tie, since it may be a
// decimal mark.
static char find_separator(const char *text)
{
    char best = ',';
    size_t best_lines = 0;
    for (const char *separator = ";\t,"; *separator; separator++) {
        size_t lines = 0;
        bool quoted = false;
        bool seen = false;
        for (const char *at = text; *at; at++) {
            quoted ^= *at == '"';
            lines += !seen && !quoted && *at == *separator;
            seen = (seen || (!quoted && *at == *separator)) && *at != '\n' && *at != '\r';
        }
        if (lines > best_lines) {
            best = *separator;
            best_lines = lines;
        }
    }
    return best;
}

struct csv csv_open(const char *text)
{
    return (struct csv){.at = text, .separator = find_separator(text)};
}

static char *trim(struct text *cell)
{
    char *padded = text_take(cell);
    const char *start = padded + strspn(padded, " \t");
    size_t length = strlen(start);
    while (length && strchr(" \t", start[length - 1])) {
        length--;
    }
    char *trimmed = xstrndup(start, length);
    free(padded);
    return trimmed;
}

// Stops at a separator or at the end of the line. A no-break space becomes a plain one.
static char *read_cell(struct csv *csv)
{
    struct text cell = {0};
    for (bool quoted = false; *csv->at; csv->at++) {
        char byte = *csv->at;
        if (!quoted && (byte == csv->separator || byte == '\r' || byte == '\n')) {
            break;
        }
        if (text_starts_with(csv->at, "\xc2\xa0")) {
            byte = ' ';
            csv->at++;
        }
        quoted ^= byte == '"';
        csv->line += byte == '\n';
        text_add_bytes(&cell, &byte, byte != '"');
    }
    return trim(&cell);
}

// False if every cell is empty.
static bool read_row(struct csv *csv, struct strings *cells)
{
    bool filled = false;
    csv->line++;
    if (*csv->at == '#') {
        csv->at += strcspn(csv->at, "\r\n");
    }
    for (bool more = true; more;) {
        char *cell = read_cell(csv);
        filled = filled || *cell;
        strings_add_owned(cells, cell);
        more = *csv->at == csv->separator;
        csv->at += text_starts_with(csv->at, "\r\n") ? 2 : *csv->at != '\0';
    }
    return filled;
}

bool csv_next_row(struct csv *csv, struct strings *cells)
{
    strings_clear(cells);
    while (*csv->at) {
        if (read_row(csv, cells)) {
            return true;
        }
        strings_clear(cells);
    }
    return false;
}
