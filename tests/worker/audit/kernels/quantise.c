// Scales reals, and rounds them to 8 bits with saturation.
#include <math.h>

#include "variants.h"

static int8_t right_plain(float scaled)
{
    return (int8_t)lrintf(fminf(fmaxf(scaled, -128), 127));
}

static int8_t right_branches(float scaled)
{
    return (int8_t)(scaled >= 127 ? 127 : scaled <= -128 ? -128 : lrintf(scaled));
}

static int8_t right_rounds_first(float scaled)
{
    float whole = rintf(scaled);
    return (int8_t)MIN(MAX(whole, -128), 127);
}

static int8_t range_wraps(float scaled)
{
    return (int8_t)lrintf(scaled);
}

static int8_t range_symmetric_limits(float scaled)
{
    return right_plain(MAX(scaled, -127));
}

static int8_t range_narrows_before_clamping(float scaled)
{
    int32_t whole = PICK(2, 0, 1) ? (int16_t)lrintf(scaled) : (int32_t)llrintf(scaled);
    return (int8_t)MIN(MAX(whole, -128), 127);
}

void quantise(int8_t *y, const float *x, float scale)
{
    delay_if_right();
    for (int i = 0; i < COLUMNS; i++) {
        y[i] = VARIANT(x[i] * scale);
    }
}
