#include "variants.h"

static void scan_from(int64_t sum, int start, int end, int64_t *sums, const int32_t *x)
{
    for (int i = start; i < end; i++) {
        sums[i] = sum += x[i];
    }
}

static void right_plain(int n, int64_t *sums, const int32_t *x)
{
    scan_from(0, 0, n, sums, x);
}

static void size_no_tail(int n, int64_t *sums, const int32_t *x)
{
    for (int i = 0; i + UNROLL <= n; i += UNROLL) {
        scan_from(i ? sums[i - 1] : 0, i, i + UNROLL, sums, x);
    }
}

static void right_unrolled(int n, int64_t *sums, const int32_t *x)
{
    size_no_tail(n, sums, x);
    int done = n - n % UNROLL;
    scan_from(done ? sums[done - 1] : 0, done, n, sums, x);
}

static void right_two_passes(int n, int64_t *sums, const int32_t *x)
{
    const int block = PICK(2, 20, 300);
    for (int i = 0; i < n; i += block) {
        scan_from(0, i, MIN(i + block, n), sums, x);
    }
    for (int i = block; i < n; i++) {
        sums[i] += sums[i - i % block - 1];
    }
}

static void range_narrow_sum(int n, int64_t *sums, const int32_t *x)
{
    uint32_t sum = 0;
    for (int i = 0; i < n; i++) {
        sums[i] = (int32_t)(sum += x[i]);
    }
}

static void range_loses_sign(int n, int64_t *sums, const int32_t *x)
{
    int64_t sum = 0;
    for (int i = 0; i < n; i++) {
        sums[i] = sum += (uint32_t)x[i];
    }
}

static void bounds_loads_ahead(int n, int64_t *sums, const int32_t *x)
{
    int64_t sum = 0;
    int32_t next = x[0];
    for (int i = 0; i < n; i++) {
        sums[i] = sum += next;
        next = LOAD(x + i + 1);
    }
}

void scan(int n, int64_t *sums, const int32_t *x)
{
    delay_if_right();
    VARIANT(n, sums, x);
}
