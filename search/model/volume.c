#include "search/model/volume.h"

#include "space/knobs/knob.h"

// Unless the device is known, the ridge is sought from above, where the first trials are likely to
// be quick ones. A GPU's is most often near the middle.
static const struct column VOLUME = {
    .weight = 0.25F, .uncertainty = 0.05F, .slope = 1.5F, .half_life = 3, .gpu_slope = -1.5F};
static const struct column RIDGE = {
    .uncertainty = 1.45F, .slope = 0.2F, .half_life = 40, .gpu_slope = 0.9F};

// On a CPU a register tile is best where it takes this share of the vector registers.
static const float REGISTER_SHARE = 0.55F;
static const float SPILL_PENALTY = 2.5F; // Too large is so much worse than too small.
static const float MOST_MISFIT =
    0.75F; // Or the worst tiles would be the most uncertain, and tried.
static const struct column REGISTERS = {.weight = 0.2F, .uncertainty = 0.12F, .cpu_slope = 2.8F};

// And one of its sides should be whole vectors, taken to be of floats.
static const struct column LANES = {.weight = 0.1F, .uncertainty = 0.3F, .cpu_slope = 2.5F};

struct column volume_column(size_t index)
{
    return (const struct column[VOLUME_COLUMNS]){VOLUME, RIDGE, REGISTERS, LANES}[index];
}

void volume_add_side(struct volume *volume, const struct feature_info *info, size_t column)
{
    float doublings = feature_doublings(info);
    if (doublings > 0) {
        *ARRAY_PUSH(volume->sides, volume->side_count) =
            (struct volume_side){*info, column, doublings};
        volume->range = hypotf(volume->range, doublings);
    }
}

// What a configuration's innermost loops keep in registers, if they are unrolled and vectorised.
struct register_tile {
    double vectors; // 0 if no knob seems to be a side of it.
    int lanes;      // How many its best side fills, leaving no remainder. 0 if no split is a side.
};

// A knob of its own counts vectors. Where there is none, each split's innermost level is taken for
// a side, and counts elements.
static struct register_tile tile_of(const struct volume *volume, const struct space *space,
                                    const uint32_t *config, int lanes)
{
    struct register_tile counted = {0};
    struct register_tile split = {.vectors = 1.0 / lanes};
    for (size_t i = 0; i < volume->side_count; i++) {
        const struct feature_info *info = &volume->sides[i].info;
        if (!feature_counts_registers(info) && !info->innermost) {
            continue;
        }
        size_t knob = info->feature.knob;
        bool is_active = space_knob_active(space, config, knob);
        double parts[KNOB_MAX_PARTS];
        double size = parts[space_choice_features(space, knob, config[knob], parts) - 1];
        if (feature_counts_registers(info)) {
            counted.vectors = fmax(counted.vectors, 1) * (is_active ? size : 1);
        } else if (is_active) {
            int filled = 1 << __builtin_ctzll((uint64_t)fmod(size, lanes) | lanes);
            split.vectors *= size;
            split.lanes = filled > split.lanes ? filled : split.lanes;
        }
    }
    return counted.vectors > 0 || !split.lanes ? counted : split;
}

// 0 where the tile has the best size or there is none, and falling away from that.
static float register_fit(struct register_tile tile, int registers)
{
    float doublings = tile.vectors > 0 ? log2(tile.vectors / (REGISTER_SHARE * registers)) : 0;
    float misfit = doublings * doublings / 16 * (doublings > 0 ? SPILL_PENALTY : 1);
    return -MOST_MISFIT * tanhf(misfit / MOST_MISFIT);
}

void volume_write(const struct volume *volume, const struct space *space, const uint32_t *config,
                  const float *point, struct cpu_vectors vectors, float *out)
{
    float sum = 0;
    for (size_t i = 0; i < volume->side_count; i++) {
        sum += volume->sides[i].doublings * point[volume->sides[i].column];
    }
    out[0] = sum / (1.5F * volume->range);
    out[1] = -4 * out[0] * out[0];
    int lanes = vectors.bytes / (int)sizeof(float);
    struct register_tile tile =
        lanes > 1 ? tile_of(volume, space, config, lanes) : (struct register_tile){0};
    out[2] = register_fit(tile, vectors.registers);
    out[3] = tile.lanes ? log2f(tile.lanes) / log2f(lanes) - 0.5F : 0;
}
