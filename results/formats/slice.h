// JSON as slices of the text that it was read from, for results by the hundred thousand. Unlike a
// cJSON tree it allocates nothing for a value, converts only the numbers that are asked for, keeps
// every digit, takes Python's NaN and Infinity, and tells text that ends early from damaged text.
#pragma once

#include <stdint.h>

#include "base/text.h"

enum slice_kind {
    SLICE_NULL,
    SLICE_BOOL,
    SLICE_NUMBER,
    SLICE_STRING,
    SLICE_ARRAY,
    SLICE_OBJECT,
};

// A container's contents follow it, and a member's key comes just before its value.
struct slice {
    const char *text; // Not ended by a NUL. A string's includes its quotes.
    uint32_t length;
    uint32_t span; // This slice and all within it.
    enum slice_kind kind;
    bool escaped; // A string with a backslash in it.
};

// Starts as {0}, and may be scanned into again.
struct slices {
    struct slice *items;
    size_t count;
    size_t capacity;
};

// Scans the value that starts `text`, which the slices borrow and a NUL ends. `*stop` is set to the
// value's end or, on failure, to the first byte that cannot be right.
bool slices_scan(struct slices *slices, const char *text, const char **stop);
void slices_clear(struct slices *slices);

// In all that follows, a null slice stands for a value that is absent.
static inline bool slice_is(const struct slice *slice, enum slice_kind kind)
{
    return slice && slice->kind == kind;
}

static inline const struct slice *slice_key(const struct slice *member)
{
    return member - 1;
}

// The value after `child`, or the first if that is null. Null at the end, and for a scalar.
static inline const struct slice *slice_next(const struct slice *container,
                                             const struct slice *child)
{
    if (!container) {
        return NULL;
    }
    const struct slice *next = child ? child + child->span : container + 1;
    return next < container + container->span ? next + (container->kind == SLICE_OBJECT) : NULL;
}

#define SLICE_EACH(child, container)                                         \
    for (const struct slice *(child) = slice_next(container, NULL); (child); \
         (child) = slice_next(container, child))

size_t slice_count(const struct slice *container);
const struct slice *slice_element(const struct slice *array, size_t index);
const struct slice *slice_member(const struct slice *object, const char *key);

// True for a string that equals `text`: exactly, or in any letter case.
bool slice_equals(const struct slice *slice, const char *text);
bool slice_says(const struct slice *slice, const char *text);

// Orders two strings as strcmp() orders their contents.
int slice_compare(const struct slice *a, const struct slice *b);

// A string's contents, to be freed. Null for any other slice.
char *slice_text(const struct slice *slice);

// The number times 10^`shift`, rounded once. NaN for any other slice.
double slice_number(const struct slice *slice, int shift);

// The same, but a number in quotes will do.
double slice_quantity(const struct slice *slice, int shift);

// Appends the value without spaces, with strings and numbers spelt as json_write() spells them.
void slice_write(struct text *out, const struct slice *slice);

// Appends the value without spaces, and otherwise as it was written.
void slice_write_compact(struct text *out, const struct slice *slice);

// Appends bytes that are equal for equal values, whatever their spacing, spelling and key order.
void slice_add_identity(struct text *out, const struct slice *slice);
