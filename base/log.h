// The server's and the worker's log: one line an event, on stderr.
#pragma once

#include "base/error.h"

enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR,
};

struct log {
    enum log_level level; // Lower levels are dropped.
};

// "debug", "info", "warning" or "error".
bool log_init(struct log *log, const char *level, struct error *err);

// Safe on any thread. Newlines and control characters in the message become spaces.
void log_write(const struct log *log, enum log_level level, const char *format, ...) PRINTF_LIKE(3);

#define log_debug(log, ...) log_write(log, LOG_LEVEL_DEBUG, __VA_ARGS__)
#define log_info(log, ...) log_write(log, LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(log, ...) log_write(log, LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(log, ...) log_write(log, LOG_LEVEL_ERROR, __VA_ARGS__)
