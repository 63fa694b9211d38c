// Runs commands as a user would type them, with the built programs on PATH.
#pragma once

#include "base/json.h"
#include "tests/support/suite.h"

// A statement for a kernel, which gives each X its own code, so that each is measured.
#define VARY "volatile int x_ = X; (void)x_;"

// The texts last until the test ends.
struct ran {
    int status; // 128 plus the signal, if one ended it.
    const char *out;
    const char *err;
};

struct ran shell(const char *format, ...) PRINTF_LIKE(1);

// As shell(), and fails the test, showing the command's messages, on any other exit status.
struct ran shell_expect(int status, const char *format, ...) PRINTF_LIKE(2);

// Parses line number `line` of `text`, counting from 0. The tree lasts until the test ends.
const cJSON *json_line(const char *text, size_t line);

// Follows a path such as "trials.0.config.VEC", and fails the test if it leads nowhere.
const cJSON *json_at(const cJSON *root, const char *path);
double number_at(const cJSON *root, const char *path);
const char *text_at(const cJSON *root, const char *path);

size_t count_lines(const char *text);
