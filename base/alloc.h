// Allocation that aborts when memory runs out, and growable arrays.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xrealloc(void *memory, size_t count, size_t size);
NEVER_NULL void *xmemdup(const void *memory, size_t size);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL char *xformat(const char *format, ...) PRINTF_LIKE(1);
NEVER_NULL char *xvformat(const char *format, va_list args);

// Null gives null.
char *xstrdup(const char *text);

// Frees `*slot` and puts a copy of `text`, which may be null, there.
void xstrset(char **slot, const char *text);

// Makes room for item number `count`, and zeroes it. The capacity is implied by the count, so the
// array must have been allocated by this function alone. It may have shrunk since.
NEVER_NULL void *array_grow(void *items, size_t count, size_t size);

// Appends a zeroed item to `items`, which holds `count`, and gives its address.
#define ARRAY_PUSH(items, count) \
    ((items) = array_grow((items), (count), sizeof *(items)), &(items)[(count)++])

// Removes item `index`, keeping the order of the rest.
#define ARRAY_REMOVE(items, count, index) \
    memmove(&(items)[index], &(items)[(index) + 1], (--(count) - (index)) * sizeof *(items))
