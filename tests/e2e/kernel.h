// A small kernel for tests of `tune run`, which doubles N floats.
#pragma once

#include "tests/support/shell.h"

// Writes k.c, reference.c and k.json. `statement` runs last in the kernel, and may use y, x, N, the
// knobs, signal.h and unistd.h. `keys` are the spec's others, with ' for ".
void kernel_write(const char *statement, const char *keys);

#define REFERENCE "'reference': 'reference.c', "

// The line of `tune run k.json --json OPTIONS`, which must exit with `status`.
const cJSON *kernel_run(int status, const char *options);

size_t trial_count(const cJSON *result);

// The trial whose knob X has this value.
const cJSON *trial_with(const cJSON *result, int x);

// How many times the kernel has been compiled, if the spec has COUNTING_COMPILER.
size_t compile_count(void);

#define COUNTING_COMPILER "'compiler': 'counting-cc', "
