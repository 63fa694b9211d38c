#include "cli/terminal.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_is_live(FILE *out)
{
    const char *type = getenv("TERM");
    return isatty(fileno(out)) && type && strcmp(type, "dumb") != 0;
}

size_t terminal_width(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void print(FILE *out, enum tint tint, const char *format, va_list args)
{
    static const char *const codes[] = {
        [TINT_BOLD] = "1", [TINT_DIM] = "2", [TINT_GOOD] = "1;32", [TINT_BAD] = "31"};
    char *raw = NULL;
    if (vasprintf(&raw, format, args) < 0) {
        return;
    }
    struct text text = {0};
    text_add(&text, "");
    text_add_printable(&text, raw);
    const char *no_color = getenv("NO_COLOR");
    if (tint != TINT_NONE && terminal_is_live(out) && !(no_color && *no_color)) {
        fprintf(out, "\x1b[%sm%s\x1b[0m", codes[tint], text.data);
    } else {
        fputs(text.data, out);
    }
    text_clear(&text);
    free(raw);
}

void terminal_say(FILE *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print(out, TINT_NONE, format, args);
    va_end(args);
}

void terminal_tint(FILE *out, enum tint tint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print(out, tint, format, args);
    va_end(args);
}
