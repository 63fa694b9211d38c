#include "base/log.h"

#include "base/clock.h"
#include "base/text.h"
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

static const char *const level_names[] = {"debug", "info", "warning", "error"};

bool log_init(struct log *log, const char *level, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(level_names); i++) {
        if (strcasecmp(level, level_names[i]) == 0) {
            log->level = i;
            return true;
        }
    }
    return error_input(err, "unknown log level '%s'; use debug, info, warning or error", level);
}

void log_write(const struct log *log, enum log_level level, const char *format, ...)
{
    if (level < log->level) {
        return;
    }
    char message[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    text_blank_controls(message);

    fprintf(stderr, "%s %-7s %s\n", date_text(clock_date()).text, level_names[level], message);
}
