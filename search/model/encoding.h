// Turns a configuration into the row of numbers that the model compares.
#pragma once

#include "search/model/gaussian.h"
#include "space/space.h"

struct encoding;

// Borrows the space.
struct encoding *encoding_new(const struct space *space);
void encoding_free(struct encoding *encoding);

const struct column *encoding_columns(const struct encoding *encoding, size_t *width);
void encoding_write(struct encoding *encoding, const uint32_t *config, float *point);
