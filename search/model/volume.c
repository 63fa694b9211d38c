#include "search/model/volume.h"

// Except on a CPU, the ridge is sought from above, where the first trials are likely to be quick
// ones.
static const struct column VOLUME = {
    .weight = 0.25F, .uncertainty = 0.05F, .slope = 1.5F, .half_life = 3};
static const struct column RIDGE = {.uncertainty = 1.45F, .slope = 0.2F, .half_life = 40};

// On a CPU a register tile is best where it takes this share of the vector registers.
static const float REGISTER_SHARE = 0.55F;
static const float SPILL_PENALTY = 2.0F; // Too large is so much worse than too small.
static const struct column REGISTERS = {.weight = 0.1F, .uncertainty = 0.1F, .cpu_slope = 3.0F};

struct column volume_column(size_t index)
{
    return index == 0 ? VOLUME : index == 1 ? RIDGE : REGISTERS;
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

// 0 where the register tile has the best size or there is none, and falling away from that.
static float register_fit(const struct volume *volume, const struct space *space,
                          const uint32_t *config, size_t vector_registers)
{
    double product = 1;
    bool has_tile = false;
    for (size_t i = 0; i < volume->side_count; i++) {
        size_t knob = volume->sides[i].info.feature.knob;
        double size = 1;
        if (feature_counts_registers(&volume->sides[i].info)) {
            has_tile = true;
            if (space_knob_active(space, config, knob)) {
                space_choice_features(space, knob, config[knob], &size);
            }
        }
        product *= size;
    }
    float doublings = has_tile ? log2(product / (REGISTER_SHARE * vector_registers)) : 0;
    return -doublings * doublings / 16 * (doublings > 0 ? SPILL_PENALTY : 1);
}

void volume_write(const struct volume *volume, const struct space *space, const uint32_t *config,
                  const float *point, size_t vector_registers, float *out)
{
    float sum = 0;
    for (size_t i = 0; i < volume->side_count; i++) {
        sum += volume->sides[i].doublings * point[volume->sides[i].column];
    }
    out[0] = sum / (1.5F * volume->range);
    out[1] = -4 * out[0] * out[0];
    out[2] = vector_registers ? register_fit(volume, space, config, vector_registers) : 0;
}
