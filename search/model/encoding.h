// Turns a configuration into the row of numbers that the model compares.
#pragma once

#include "base/machine/cpu.h"
#include "search/model/gaussian.h"
#include "space/space.h"

struct encoding;

// Borrows the space.
struct encoding *encoding_new(const struct space *space);
void encoding_free(struct encoding *encoding);

const struct column *encoding_columns(const struct encoding *encoding, size_t *width);

// The column as it stands after so many trials.
struct column encoding_column_after(const struct encoding *encoding, size_t index, size_t trials);

// Call this before any writing, if the device is known. A GPU has no vector registers.
void encoding_set_device(struct encoding *encoding, struct cpu_vectors vectors);

void encoding_write(struct encoding *encoding, const uint32_t *config, float *point);
