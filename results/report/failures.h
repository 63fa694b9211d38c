// Failed trials, grouped by cause: a status, and a message apart from its numbers.
#pragma once

#include "results/report/table.h"

struct failure {
    enum outcome_status status;
    size_t count;
    char *cause;           // One line.
    uint32_t example;      // The first row.
    char *message;         // All of the example's.
    struct strings shared; // "VEC=16" where all of them have that, and most that ran do not.
};

// Starts as {0}.
struct failures {
    struct failure *items;
    size_t count;
    struct map by_pattern;
};

// Counts the table's last row, which failed with this message, and sets its cause.
void failures_add(struct failures *failures, struct table *table, const char *message);

// After the last addition: puts the most frequent first, and finds what each group shares.
void failures_finish(struct failures *failures, struct table *table);
void failures_clear(struct failures *failures);
