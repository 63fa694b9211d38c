// A kernel, k.json, and stores that look as if it had been tuned.
#pragma once

#include "schema/store/store.h"
#include "tests/support/shell.h"

// Its shape is N=64, and its knobs are T, which divides N, and S, a split of N. `more` is added to
// the spec's keys, with ' for ".
void write_kernel(const char *t_values, const char *more);

// Null members mean tune.db, k.json as it is now, N=64, this CPU and the installed compiler.
struct run {
    const char *db;
    const char *shape;
    const char *device;
    const char *backend;
    const char *compiler;
    bool fresh;
    bool doubted;
    bool interrupted;
    double clock_error_s; // How far ahead the clock was.
};

// `trials` is like "8=100 4=wrong": values of T, each with a time or a status. S is [N/T, T].
// A "*" after one says that it passed the audit, which found that it "Assumes T.", and a "?" that
// it did so on other terms. After "wrong" they say that it failed the audit.
void pretend_run(struct run run, const char *trials);

// Imports one record of the kernel "old". `config` has ' for ".
void pretend_import(const char *device, const char *shape, const char *version, const char *config,
                    double time_ns);

// Runs `tune best ARGUMENTS --json`, which must succeed.
const cJSON *best(const char *arguments);
