// Verifies and times a stored winner on today's sources, to catch a regression. Stores nothing.
#pragma once

#include "results/ship/handover.h"

enum gate_verdict {
    GATE_OK,
    GATE_UNTIMED, // It is right, but its cost cannot be compared with the stored one.
    GATE_SLOWER,
    GATE_WRONG,
};

struct gate_result {
    struct answer answer; // Its one pick is the winner, with the cost that it had.
    enum gate_verdict verdict;
    double cost;  // The best of today's. 0 if it is wrong.
    char *reason; // Why it is wrong or untimed, else null.
};

// Unless the open query's shapes were chosen, adds the others that the last run's version has.
bool gate_add_stored_shapes(struct query *query, struct error *err);

// Checks the winner on one of the query's shapes. It is slower if it takes over `slowdown` times as
// long as it did, at every attempt. Without a winner or its device, there is no answer. Clear `out`
// whatever the result.
bool gate_check(struct handover *handover, size_t shape, double slowdown, struct gate_result *out,
                struct error *err);
void gate_result_clear(struct gate_result *result);
