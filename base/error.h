// An error gains context on its way up, and only `main` or an event loop prints it.
#pragma once

#include <stdbool.h>

#include "base/alloc.h"

// The values are the programs' exit statuses.
enum error_kind {
    ERROR_NONE,
    ERROR_FAILED,
    ERROR_INPUT,
    ERROR_NO_ANSWER,
};

struct error {
    enum error_kind kind;
    char message[4096];
};

void error_set(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);

// Puts "context: " before the message.
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);

// Puts text after the message.
void error_append(struct error *err, const char *format, ...) PRINTF_LIKE(2);

// As error_set(), ending in ": " and errno's description.
void error_set_errno(struct error *err, enum error_kind kind, const char *format, ...)
    PRINTF_LIKE(3);

static inline bool error_false(void)
{
    return false;
}

// Each of these is false, so `return error_input(err, ...)` reports and fails in one step.
#define error_failed(err, ...) (error_set(err, ERROR_FAILED, __VA_ARGS__), error_false())
#define error_input(err, ...) (error_set(err, ERROR_INPUT, __VA_ARGS__), error_false())
#define error_errno(err, ...) (error_set_errno(err, ERROR_FAILED, __VA_ARGS__), error_false())
#define error_wrap(err, ...) (error_prefix(err, __VA_ARGS__), error_false())
