#include <stdarg.h>
#include <stdio.h>

#include "space/expr/node.h"

enum {
    CONTEXT = 60
}; // Bytes shown on either side of the caret.

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

void caret_error(struct error *err, const char *text, size_t position, const char *format, ...)
{
    char cause[512];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);

    size_t start = position > CONTEXT ? position - CONTEXT : 0;
    while (start < position && continues_character(text[start])) {
        start++;
    }
    error_set(err, ERROR_INPUT, "%s\n    %s", cause, start ? "..." : "");
    int column = start ? 3 : 0;
    size_t at = start;
    for (; text[at] && (at < position + CONTEXT || continues_character(text[at])); at++) {
        error_append(err, "%c", (unsigned char)text[at] < ' ' ? ' ' : text[at]);
        column += at < position && !continues_character(text[at]);
    }
    error_append(err, "%s\n    %*s^", text[at] ? "..." : "", column, "");
}
