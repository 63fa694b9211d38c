// Each scan_ function starts at `scan->at`, and leaves it after what it read, or at the fault.
#include <ctype.h>

#include "results/formats/slice.h"

enum {
    DEEPEST_NESTING = 64
};

struct scan {
    struct slices *slices;
    const char *at;
    int depth;
};

static bool scan_value(struct scan *scan);

static void skip_blanks(struct scan *scan)
{
    const char *at = scan->at;
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
        at++;
    }
    scan->at = at;
}

static bool scan_byte(struct scan *scan, char byte)
{
    bool found = *scan->at == byte;
    scan->at += found;
    return found;
}

static bool scan_word(struct scan *scan, const char *word)
{
    while (*word && scan_byte(scan, *word)) {
        word++;
    }
    return !*word;
}

static bool scan_digits(struct scan *scan)
{
    const char *at = scan->at;
    while (*at >= '0' && *at <= '9') {
        at++;
    }
    bool found = at != scan->at;
    scan->at = at;
    return found;
}

static bool scan_number(struct scan *scan)
{
    scan_byte(scan, '-');
    if (*scan->at == 'N' || *scan->at == 'I') {
        return scan_word(scan, *scan->at == 'N' ? "NaN" : "Infinity");
    }
    if (!(scan_byte(scan, '0') || scan_digits(scan)) ||
        (scan_byte(scan, '.') && !scan_digits(scan))) {
        return false;
    }
    if (scan_byte(scan, 'e') || scan_byte(scan, 'E')) {
        scan->at += *scan->at == '+' || *scan->at == '-';
        return scan_digits(scan);
    }
    return true;
}

static bool scan_escape(struct scan *scan)
{
    if (!scan_byte(scan, 'u')) {
        bool known = *scan->at && strchr("\"\\/bfnrt", *scan->at);
        scan->at += known;
        return known;
    }
    const char *end = scan->at + 4;
    while (scan->at < end && isxdigit((unsigned char)*scan->at)) {
        scan->at++;
    }
    return scan->at == end;
}

static bool scan_string(struct scan *scan, struct slice *slice)
{
    scan->at++;
    while (true) {
        const char *at = scan->at;
        while ((unsigned char)*at >= ' ' && *at != '"' && *at != '\\') {
            at++;
        }
        scan->at = at;
        if (!scan_byte(scan, '\\')) {
            return scan_byte(scan, '"');
        }
        slice->escaped = true;
        if (!scan_escape(scan)) {
            return false;
        }
    }
}

static bool scan_key(struct scan *scan)
{
    skip_blanks(scan);
    if (*scan->at != '"' || !scan_value(scan)) {
        return false;
    }
    skip_blanks(scan);
    return scan_byte(scan, ':');
}

static bool scan_container(struct scan *scan, char closer)
{
    if (scan->depth == DEEPEST_NESTING) {
        return false;
    }
    scan->at++;
    skip_blanks(scan);
    if (scan_byte(scan, closer)) {
        return true;
    }
    scan->depth++;
    do {
        if ((closer == '}' && !scan_key(scan)) || !scan_value(scan)) {
            return false;
        }
        skip_blanks(scan);
    } while (scan_byte(scan, ','));
    scan->depth--;
    return scan_byte(scan, closer);
}

// `slice` may have moved by the time that this returns.
static bool scan_contents(struct scan *scan, struct slice *slice)
{
    switch (*scan->at) {
    case '{':
        slice->kind = SLICE_OBJECT;
        return scan_container(scan, '}');
    case '[':
        slice->kind = SLICE_ARRAY;
        return scan_container(scan, ']');
    case '"':
        slice->kind = SLICE_STRING;
        return scan_string(scan, slice);
    case 't':
    case 'f':
        slice->kind = SLICE_BOOL;
        return scan_word(scan, *scan->at == 't' ? "true" : "false");
    case 'n':
        slice->kind = SLICE_NULL;
        return scan_word(scan, "null");
    default:
        slice->kind = SLICE_NUMBER;
        return scan_number(scan);
    }
}

static bool scan_value(struct scan *scan)
{
    struct slices *slices = scan->slices;
    if (slices->count == slices->capacity) {
        slices->capacity = 2 * slices->capacity + 64;
        slices->items = xrealloc(slices->items, slices->capacity, sizeof *slices->items);
    }
    skip_blanks(scan);
    size_t index = slices->count++;
    slices->items[index] = (struct slice){.text = scan->at};
    bool ok = scan_contents(scan, &slices->items[index]);
    struct slice *slice = &slices->items[index];
    slice->length = scan->at - slice->text;
    slice->span = slices->count - index;
    return ok;
}

bool slices_scan(struct slices *slices, const char *text, const char **stop)
{
    struct scan scan = {.slices = slices, .at = text};
    slices->count = 0;
    bool ok = scan_value(&scan);
    *stop = scan.at;
    return ok;
}

void slices_clear(struct slices *slices)
{
    free(slices->items);
    *slices = (struct slices){0};
}
