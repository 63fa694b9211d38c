// The values that one knob takes in a recording, and the knob of a spec that has them.
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "results/formats/slice.h"

// Starts as {.name = ...}, which it owns.
struct recorded_knob {
    char *name;
    struct strings texts; // The values as JSON, in the order first seen.
    struct map index_by_text;
    struct text scratch;
    uint32_t *choices; // For each text, its choice in the knob that was described.
};

// The value's index in `texts`, to which it is added if it is new.
uint32_t recorded_knob_add(struct recorded_knob *knob, const struct slice *value);

// Lists of sizes become a split, lists of the same names an order, and other lists of words an
// annotation. Values that no kind of knob can hold become labels. Sets `choices`.
cJSON *recorded_knob_describe(struct recorded_knob *knob);

void recorded_knob_clear(struct recorded_knob *knob);
