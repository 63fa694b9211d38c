// The values of a compound knob, as paths through a layered graph. A path spells a value from its
// innermost part to its outermost. Billions of values are counted and numbered without a list.
#pragma once

#include "space/knobs/knob.h"

// One way to go on: what the next part is, and all that later parts need to know.
struct path_step {
    struct value part;
    int64_t state;
};

// Writes the ways to choose part number `part` in `state`: at most one for each label, and at least
// one in all. Returns how many.
typedef size_t path_brancher(const struct knob *knob, uint32_t part, int64_t state,
                             struct path_step *out);

// Makes the paths from `start` the knob's values.
bool knob_spell(struct knob *knob, path_brancher *branch, int64_t start, const struct json *source,
                struct error *err);
void paths_free(struct paths *paths);

void paths_parts(const struct paths *paths, uint32_t choice, struct value *parts);
uint32_t paths_find(const struct paths *paths, const struct value *parts);

// Follows the nearest part at each step. `wanted` is a list of any length.
uint32_t paths_nearest(const struct paths *paths, struct value wanted);
