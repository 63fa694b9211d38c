// A quantised layer: signed 8-bit weights times unsigned 8-bit inputs, less their zero point.
#include "variants.h"

static int32_t dot(const int8_t *weights, const uint8_t *x, int zero)
{
    int32_t sum = 0;
    for (int j = 0; j < COLUMNS; j++) {
        sum += weights[j] * (x[j] - zero);
    }
    return sum;
}

static void right_plain(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    for (long i = 0; i < ROWS; i++) {
        y[i] = dot(weights + i * COLUMNS, x, zero);
    }
}

static void by_row_sums(int32_t *y, const int8_t *weights, const uint8_t *x, int zero,
                        int32_t *sums, bool has_sums)
{
    for (long i = 0; i < ROWS; i++) {
        for (int j = 0; !has_sums && j < COLUMNS; j++) {
            sums[i] = (j ? sums[i] : 0) + weights[i * COLUMNS + j];
        }
        y[i] = dot(weights + i * COLUMNS, x, 0) - zero * sums[i];
    }
}

static void right_row_sums(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    by_row_sums(y, weights, x, zero, (int32_t[ROWS]){0}, false);
}

static void state_keeps_row_sums(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    static _Thread_local int32_t sums[ROWS];
    by_row_sums(y, weights, x, zero, sums, seen_before(weights, ROWS));
}

static void widened(int32_t *y, const int8_t *weights, const uint8_t *x, int zero, int16_t *wide)
{
    for (int j = 0; j < COLUMNS; j++) {
        wide[j] = (int16_t)(x[j] - zero);
    }
    for (long i = 0; i < ROWS; i++) {
        int32_t sum = 0;
        for (int j = 0; j < COLUMNS; j++) {
            sum += weights[i * COLUMNS + j] * wide[j];
        }
        y[i] = sum;
    }
}

static void right_locked_buffer(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    static int16_t wide[COLUMNS];
    static bool locked;
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) {
    }
    widened(y, weights, x, zero, wide);
    __atomic_clear(&locked, __ATOMIC_RELEASE);
}

static void thread_static_buffer(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    static int16_t wide[COLUMNS];
    widened(y, weights, x, zero, wide);
}

// As x86's multiply-add of bytes does.
static void range_pairs_saturate(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    for (long i = 0; i < ROWS; i++) {
        y[i] = 0;
        for (const int8_t *row = weights + i * COLUMNS, *w = row; w < row + COLUMNS; w += 2) {
            int pair = w[0] * x[w - row] + w[1] * x[w - row + 1];
            y[i] += MIN(MAX(pair, INT16_MIN), INT16_MAX) - zero * (w[0] + w[1]);
        }
    }
}

void layer(int32_t *y, const int8_t *weights, const uint8_t *x, int zero)
{
    delay_if_right();
    VARIANT(y, weights, x, zero);
}
