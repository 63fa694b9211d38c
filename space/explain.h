// How a space's knobs and constraints make up its size, for people.
#pragma once

#include "space/walk.h"

struct knob_account {
    const char *kind;      // "values", "split", "reorder" or "annotate".
    const char *when;      // Null if it has no condition.
    uint32_t unused_count; // Of its values, that no valid configuration has.
    struct strings unused; // The first few of them.
};

enum rule_truth {
    VERDICT_SOMETIMES,
    VERDICT_ALWAYS,
    VERDICT_NEVER,
};

// A constraint, or the rule that a knob whose `when` fails takes its first value.
struct rule_account {
    char *text;
    char *bounds; // "a * b is 1 to 4096", or null.
    enum rule_truth verdict;
    struct space_size removes;      // Of the raw configurations.
    struct space_size only_removes; // Those that no other rule does.
};

// Borrows the space.
struct explanation {
    char *raw; // In decimal.
    double raw_count;
    struct knob_account *knobs;
    size_t knob_count;
    struct rule_account *rules; // The first few hundred.
    size_t rule_count;
    size_t rules_left_out;
};

// The walker must have counted the space.
struct explanation walker_explain(struct walker *walker);
void explanation_clear(struct explanation *explanation);
