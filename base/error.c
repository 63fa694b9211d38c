#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/capacity.h"

// Goes through a copy, since an argument may be the old message.
static void replace_message(struct error *err, const char *format, va_list args)
{
    char message[sizeof err->message];
    vsnprintf(message, sizeof message, format, args);
    memcpy(err->message, message, strlen(message) + 1);
}

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    replace_message(err, format, args);
    va_end(args);
    err->kind = kind;
}

void error_prefix(struct error *err, const char *format, ...)
{
    const struct error cause = *err;
    va_list args;
    va_start(args, format);
    replace_message(err, format, args);
    va_end(args);
    error_append(err, ": %s", cause.message);
}

void error_append(struct error *err, const char *format, ...)
{
    size_t used = strlen(err->message);
    va_list args;
    va_start(args, format);
    vsnprintf(err->message + used, sizeof err->message - used, format, args);
    va_end(args);
}

void error_set_errno(struct error *err, enum error_kind kind, const char *format, ...)
{
    int cause = errno;
    va_list args;
    va_start(args, format);
    replace_message(err, format, args);
    va_end(args);
    err->kind = kind;
    error_append(err, ": %s", strerror(cause));
    if (cause == EMFILE) {
        err->kind = ERROR_FAILED; // It is no fault of the file that was being opened.
        error_append(err, "; " RAISE_DESCRIPTORS);
    } else if (cause == EAGAIN) { // Only a call that starts a process or thread is reported so.
        error_append(err, "; " RAISE_PROCESSES);
    }
    errno = cause;
}
