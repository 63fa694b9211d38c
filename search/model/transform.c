#include "search/model/transform.h"

#include "base/hash.h"

static const struct column PLACE = {.weight = 0.22F, .uncertainty = 0.45F};
static const struct column SWITCH = {.weight = 0.22F, .uncertainty = 0.12F};
static const struct column CATEGORY = {.weight = 0.25F};

// Each size has quirks of its own, beyond its place among the others.
static const struct column PER_VALUE = {.weight = 0.03F};

// A GPU's warps, banks and vectors all come in powers of two. A CPU's best sizes are as often not.
static const struct column POWER = {.weight = 0.045F,
                                    .uncertainty = 0.1F,
                                    .slope = 0.55F,
                                    .half_life = 50,
                                    .cpu_slope = -0.22F,
                                    .gpu_slope = 0.2F};

// Lets the trend have a peak within the range. A GPU's best sizes are more often at its ends.
static const struct column MIDDLE = {
    .uncertainty = 0.2F, .half_life = 50, .cpu_slope = 0.38F, .gpu_slope = -0.7F};

// On a CPU larger is better, by how much depending on what a size is likely to be.
static const float GAIN_TILE = 0.3F;
static const float GAIN_VECTOR = 2.0F;
static const float GAIN_BLOCK = 0.75F;

// The loop that an order lists last tends to be best innermost.
static const float GAIN_LAST_LOOP = 0.8F;

static const struct column NONE = {0};

static bool is_graded(const struct feature_info *info)
{
    return info->feature.kind != FEATURE_CATEGORY && !info->two_valued;
}

static bool is_size(const struct feature_info *info)
{
    return is_graded(info) && info->feature.kind == FEATURE_SIZE && !info->enumerated;
}

float feature_doublings(const struct feature_info *info)
{
    const struct feature *feature = &info->feature;
    bool multiplies = is_size(info) && !info->outermost && feature->low >= 1;
    return multiplies ? log2(feature->high / feature->low) : 0;
}

// Where `value` lies in the feature's range, from -0.5 to 0.5: for a size, on a logarithmic scale.
static float place(const struct feature *feature, double value)
{
    double low = feature->low;
    double high = feature->high;
    if (feature->kind != FEATURE_SIZE || low < 0) {
        return (value - low) / (high - low) - 0.5;
    }
    double shift = low > 0 ? 0 : fmin(1, high / 8);
    return log((value + shift) / (low + shift)) / log((high + shift) / (low + shift)) - 0.5;
}

bool feature_counts_registers(const struct feature_info *info)
{
    const struct feature *feature = &info->feature;
    return is_size(info) && !info->is_part && !info->only_powers && feature->low >= 1 &&
           feature->low <= 2 && feature->high <= 32;
}

static float gain_on_cpu(const struct feature_info *info)
{
    const struct feature *feature = &info->feature;
    if (feature->kind == FEATURE_POSITION) {
        return info->innermost ? GAIN_LAST_LOOP : 0;
    }
    if (feature->kind != FEATURE_SIZE || feature->low < 1) {
        return 0;
    }
    if (feature_counts_registers(info) || info->innermost) {
        return GAIN_TILE;
    }
    bool is_unrolling = feature->low == 1 && feature->high <= 8;
    if (is_unrolling || info->is_part) {
        return 0;
    }
    return info->only_powers && feature->high <= 64 ? GAIN_VECTOR : GAIN_BLOCK;
}

// A wide range of sizes tends to matter more than a narrow one.
static struct column place_column(const struct feature_info *info)
{
    struct column column = is_graded(info) ? PLACE : info->two_valued ? SWITCH : NONE;
    column.cpu_slope = gain_on_cpu(info);
    float doublings = feature_doublings(info);
    if (doublings > 0) {
        column.weight *= sqrtf(fminf(doublings, 12) / 3);
    } else if (info->enumerated && is_graded(info)) {
        column.weight /= 2;
    }
    return column;
}

static struct column label_column(const struct feature_info *info)
{
    if (!is_graded(info)) {
        return info->two_valued ? NONE : CATEGORY;
    }
    return is_size(info) ? PER_VALUE : (struct column){.weight = CATEGORY.weight / 3};
}

// A whole number that a float holds exactly.
static float label(const struct feature *feature, double value)
{
    (void)feature;
    return hash_quick(&value, sizeof value) >> 41;
}

static struct column power_column(const struct feature_info *info)
{
    return is_size(info) && !info->outermost && info->feature.high > 2 ? POWER : NONE;
}

static float power(const struct feature *feature, double value)
{
    int exponent;
    (void)feature;
    return value == 0 || frexp(value, &exponent) == 0.5 ? 0.5F : -0.5F;
}

static struct column middle_column(const struct feature_info *info)
{
    return is_size(info) ? MIDDLE : NONE;
}

static float middle(const struct feature *feature, double value)
{
    return 0.5F - 4 * powf(place(feature, value), 2);
}

const struct transform transforms[TRANSFORM_COUNT] = {
    [TRANSFORM_PLACE] = {place_column, place},
    [TRANSFORM_LABEL] = {label_column, label},
    [TRANSFORM_POWER] = {power_column, power},
    [TRANSFORM_MIDDLE] = {middle_column, middle},
};
