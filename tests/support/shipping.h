// A kernel whose variants can be told apart, stores with made-up times, and a program to call it.
#pragma once

#include "schema/records/device.h"
#include "tests/support/shell.h"

// Writes k.c, its reference and k.json, which `members` add to. `int k(int *out, int n)` fills
// `out` STEP elements at a time, forgets the tail, and returns STEP. STEP is 1, the default, 2, 4
// or 8.
void write_step_kernel(const char *members);

// Puts an ok trial of k.json into tune.db, marked as audited. A null device is this machine.
void record_trial(const struct device *device, const char *shape, const char *config,
                  double time_ns);
void record_unaudited(const struct device *device, const char *shape, const char *config,
                      double time_ns);

// Writes main.c. For each n among its arguments, it prints what k() returns, or "wrong", or "none"
// if no variant serves n. A negative n calls k(-n) without asking first.
void write_caller(void);

// Runs tune build with these options, links ./main against libk.a, and gives what tune printed.
struct ran build_caller(const char *options);
