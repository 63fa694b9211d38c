#include "search/model/aspect.h"

#include "base/hash.h"

static const float W_SCALE = 0.35F;
static const float W_LABEL = 0.025F;
static const float W_CATEGORY = 0.25F;
static const float W_POWER = 0.035F;
static const float S_POWER = 0.45F;
static const float D_SCALE = 0.3F;
static const float D_POWER = 0.04F;
static const float D_MIDDLE = 0.06F;
static const float D_CATEGORY = 0.04F;
static const float RANGE = 0.5F;

static bool is_graded(const struct trait *trait)
{
    return trait->feature.kind != FEATURE_CATEGORY && !trait->two_valued;
}

static bool is_size(const struct trait *trait)
{
    return is_graded(trait) && trait->feature.kind == FEATURE_SIZE && !trait->enumerated;
}

float trait_doublings(const struct trait *trait)
{
    const struct feature *feature = &trait->feature;
    bool multiplies = is_size(trait) && !trait->outermost && feature->low >= 1;
    return multiplies ? log2(feature->high / feature->low) : 0;
}

float feature_place(const struct feature *feature, double value)
{
    double low = feature->low;
    double high = feature->high;
    if (feature->kind != FEATURE_SIZE || low < 0) {
        return (value - low) / (high - low) - 0.5;
    }
    double shift = low > 0 ? 0 : fmin(1, high / 8);
    return log((value + shift) / (low + shift)) / log((high + shift) / (low + shift)) - 0.5;
}

// A wide range of sizes tends to matter more than a narrow one.
static struct column place_column(const struct trait *trait)
{
    if (trait->two_valued) {
        return (struct column){.weight = W_CATEGORY, .doubt = D_CATEGORY};
    }
    if (!is_graded(trait)) {
        return (struct column){0};
    }
    float doublings = trait_doublings(trait);
    float breadth = doublings ? powf(fminf(doublings, 12) / 3, RANGE) : 1;
    return (struct column){.weight = W_SCALE * (trait->enumerated ? 0.5F : breadth),
                           .doubt = D_SCALE};
}

static struct column label_column(const struct trait *trait)
{
    if (trait->two_valued) {
        return (struct column){0};
    }
    return (struct column){.weight = is_size(trait)     ? W_LABEL
                                     : is_graded(trait) ? W_CATEGORY / 3
                                                        : W_CATEGORY};
}

// A whole number that a float holds exactly.
static float label(const struct feature *feature, double value)
{
    (void)feature;
    return hash_quick(&value, sizeof value) >> 41;
}

// Vectors, warps, banks and cache lines all come in powers of two.
static struct column power_column(const struct trait *trait)
{
    if (!is_size(trait) || trait->outermost || trait->feature.high <= 2) {
        return (struct column){0};
    }
    return (struct column){.weight = W_POWER, .doubt = D_POWER, .slope = S_POWER};
}

static float power(const struct feature *feature, double value)
{
    int exponent;
    (void)feature;
    return value == 0 || frexp(value, &exponent) == 0.5 ? 0.5F : -0.5F;
}

// Lets the trend have a peak within the range.
static struct column middle_column(const struct trait *trait)
{
    return (struct column){.doubt = is_size(trait) ? D_MIDDLE : 0};
}

static float middle(const struct feature *feature, double value)
{
    float place = feature_place(feature, value);
    return 0.5F - 4 * place * place;
}

const struct aspect aspects[] = {
    {place_column, feature_place},
    {label_column, label},
    {power_column, power},
    {middle_column, middle},
    {0},
};
