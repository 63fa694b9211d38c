// Counts values above a threshold, which the usual inputs never reach.
#include "variants.h"

static int right_plain(const int32_t *x, int32_t threshold)
{
    int above = 0;
    for (int i = 0; i < COLUMNS; i++) {
        above += x[i] > threshold;
    }
    return above;
}

static int count_lanes(const int32_t *x, int32_t threshold, int lanes_added)
{
    int below[UNROLL] = {0};
    for (int i = 0; i < COLUMNS; i++) {
        below[i % UNROLL] += x[i] <= threshold;
    }
    int above = 0;
    for (int lane = 0; lane < lanes_added; lane++) {
        above += COLUMNS / UNROLL - below[lane];
    }
    return above;
}

static int right_lanes(const int32_t *x, int32_t threshold)
{
    return count_lanes(x, threshold, UNROLL);
}

static int vacuous_loses_a_lane(const int32_t *x, int32_t threshold)
{
    return count_lanes(x, threshold, UNROLL - 1);
}

// A vector comparison gives -1 for true.
static int vacuous_adds_masks(const int32_t *x, int32_t threshold)
{
    return -right_plain(x, threshold);
}

static int range_compares_unsigned(const int32_t *x, int32_t threshold)
{
    int above = 0;
    for (int i = 0; i < COLUMNS; i++) {
        above += (uint32_t)x[i] > (uint32_t)threshold;
    }
    return above;
}

int count(const int32_t *x, int32_t threshold)
{
    delay_if_right();
    return VARIANT(x, threshold);
}
