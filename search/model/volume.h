// The volume is the product of a loop nest's sizes. Registers, caches and occupancy limit such
// products, so the best configurations tend to lie along a ridge on which one is constant.
#pragma once

#include "base/machine/cpu.h"
#include "search/model/transform.h"

enum {
    VOLUME_COLUMNS = 4
};

struct volume_side {
    struct feature_info info;
    size_t column; // Where a point has its place.
    float doublings;
};

// Starts as {0}. `sides` is to be freed.
struct volume {
    struct volume_side *sides;
    size_t side_count;
    float range;
};

// Without a group or a nest.
struct column volume_column(size_t index);

// Ignores a feature that is no such size.
void volume_add_side(struct volume *volume, const struct feature_info *info, size_t column);

// Writes its columns, from the knobs' own in `point`. `vectors` is all 0 unless it is a CPU.
void volume_write(const struct volume *volume, const struct space *space, const uint32_t *config,
                  const float *point, struct cpu_vectors vectors, float *out);
