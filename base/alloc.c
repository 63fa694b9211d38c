#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("tune: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size ? size : 1));
}

void *xmemdup(const void *memory, size_t size)
{
    void *copy = xrealloc(NULL, size, 1);
    return size ? memcpy(copy, memory, size) : copy;
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xvformat(const char *format, va_list args)
{
    char *text = NULL;
    int length = vasprintf(&text, format, args);
    return checked(length < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xvformat(format, args);
    va_end(args);
    return text;
}

char *xstrdup(const char *text)
{
    return text ? checked(strdup(text)) : NULL;
}

void xstrset(char **slot, const char *text)
{
    char *copy = xstrdup(text);
    free(*slot);
    *slot = copy;
}

void *array_grow(void *items, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0) {
        items = xrealloc(items, count ? 2 * count : 1, size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}
