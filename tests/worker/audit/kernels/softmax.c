#include <math.h>
#include <string.h>

#include "variants.h"

static float largest(const float *x, int count)
{
    float most = x[0];
    for (int j = 1; j < count; j++) {
        most = MAX(most, x[j]);
    }
    return most;
}

static void normalise(float *y, const float *x, float *powers, float shift, float (*power)(float))
{
    float sum = 0;
    for (int j = 0; j < COLUMNS; j++) {
        sum += powers[j] = power(x[j] - shift);
    }
    for (int j = 0; j < COLUMNS; j++) {
        y[j] = powers[j] / sum;
    }
}

static void right_plain(float *y, const float *x)
{
    normalise(y, x, y, largest(x, COLUMNS), expf);
}

static void right_online_reciprocal(float *y, const float *x)
{
    float most = x[0];
    float sum = 0;
    for (int j = 0; j < COLUMNS; j++) {
        if (x[j] > most) {
            sum *= expf(most - x[j]);
            most = x[j];
        }
        sum += expf(x[j] - most);
    }
    float scale = 1 / sum;
    for (int j = 0; j < COLUMNS; j++) {
        y[j] = expf(x[j] - most) * scale;
    }
}

static void right_thread_local_buffer(float *y, const float *x)
{
    static _Thread_local float powers[COLUMNS];
    normalise(y, x, powers, largest(x, COLUMNS), expf);
}

// Within two units in the last place, from -87 up. Below that, the exponent's field wraps around.
static float exp_by_polynomial(float x)
{
    float whole = rintf(x * 1.44269504F);
    float rest = x - whole * 0.693359375F + whole * 2.12194440e-4F;
    float series = 1;
    for (int k = 7; k > 0; k--) {
        series = 1 + series * rest * (1 / (float)k);
    }
    uint32_t bits = (uint32_t)(lrintf(whole) + 127) << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

static float exp_with_underflow(float x)
{
    return x < -87 ? 0 : exp_by_polynomial(x);
}

static void right_own_exp(float *y, const float *x)
{
    normalise(y, x, y, largest(x, COLUMNS), exp_with_underflow);
}

static void range_exp_wraps(float *y, const float *x)
{
    normalise(y, x, y, largest(x, COLUMNS), exp_by_polynomial);
}

static void range_shifts_by_the_first_few(float *y, const float *x)
{
    normalise(y, x, y, largest(x, UNROLL), expf);
}

static void range_does_not_shift(float *y, const float *x)
{
    normalise(y, x, y, 0, expf);
}

static void thread_static_buffer(float *y, const float *x)
{
    static float powers[COLUMNS];
    normalise(y, x, powers, largest(x, COLUMNS), expf);
}

static void term_sum_lacks_the_last(float *y, const float *x)
{
    right_plain(y, x);
    float sum = 1 - y[COLUMNS - 1];
    for (int j = 0; j < COLUMNS; j++) {
        y[j] /= sum;
    }
}

void softmax(float *y, const float *x)
{
    delay_if_right();
    for (long i = 0; i < ROWS; i++) {
        VARIANT(y + i * COLUMNS, x + i * COLUMNS);
    }
}
