// What every back end owes. Each has a kernel in contract/ whose knob CASE makes it wrong (1), fail
// to build (3), crash (5) or hang (7). With an even CASE it is right.
#pragma once

#include "tests/support/shell.h"

struct contract {
    const char *name;
    const char *members; // Those of its spec that differ between back ends.
    bool is_light;       // It needs nothing from `./dev deps --full`.
    bool needs_cuda;
    const char *options; // For `tune run`. May be null.
};

extern const struct contract contracts[];
extern const int contract_count;

// Tunes its kernel, and fails the test unless each candidate gets its status, and the one after a
// failure is sound.
void contract_check(const struct contract *backend);
