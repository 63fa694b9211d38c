#include "search/model/aspect.h"

#include "base/hash.h"

static const struct column PLACE = {.weight = 0.35F, .uncertainty = 0.75F};
static const struct column SWITCH = {.weight = 0.25F, .uncertainty = 0.1F};
static const struct column CATEGORY = {.weight = 0.25F};

// Each size has quirks of its own, beyond its place among the others.
static const struct column QUIRK = {.weight = 0.025F};

// Vectors, warps, banks and cache lines all come in powers of two.
static const struct column POWER = {
    .weight = 0.035F, .uncertainty = 0.1F, .slope = 0.45F, .half_life = 40};

// Lets the trend have a peak within the range.
static const struct column MIDDLE = {.uncertainty = 0.15F};

static const struct column NONE = {0};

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

// A wide range of sizes tends to matter more than a narrow one.
static struct column place_column(const struct trait *trait)
{
    if (!is_graded(trait)) {
        return trait->two_valued ? SWITCH : NONE;
    }
    struct column column = PLACE;
    float doublings = trait_doublings(trait);
    if (doublings > 0) {
        column.weight *= sqrtf(fminf(doublings, 12) / 3);
    } else if (trait->enumerated) {
        column.weight /= 2;
    }
    return column;
}

static struct column label_column(const struct trait *trait)
{
    if (!is_graded(trait)) {
        return trait->two_valued ? NONE : CATEGORY;
    }
    return is_size(trait) ? QUIRK : (struct column){.weight = CATEGORY.weight / 3};
}

// A whole number that a float holds exactly.
static float label(const struct feature *feature, double value)
{
    (void)feature;
    return hash_quick(&value, sizeof value) >> 41;
}

static struct column power_column(const struct trait *trait)
{
    return is_size(trait) && !trait->outermost && trait->feature.high > 2 ? POWER : NONE;
}

static float power(const struct feature *feature, double value)
{
    int exponent;
    (void)feature;
    return value == 0 || frexp(value, &exponent) == 0.5 ? 0.5F : -0.5F;
}

static struct column middle_column(const struct trait *trait)
{
    return is_size(trait) ? MIDDLE : NONE;
}

static float middle(const struct feature *feature, double value)
{
    return 0.5F - 4 * powf(place(feature, value), 2);
}

const struct aspect aspects[ASPECT_COUNT] = {
    [ASPECT_PLACE] = {place_column, place},
    [ASPECT_LABEL] = {label_column, label},
    [ASPECT_POWER] = {power_column, power},
    [ASPECT_MIDDLE] = {middle_column, middle},
};
