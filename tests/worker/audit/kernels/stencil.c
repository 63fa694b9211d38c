// The mean of each point and its four neighbours, of which those beyond the edge are 0.
#include <string.h>

#include "variants.h"

static double across(const double *row, long w, long j)
{
    return (j > 0 ? row[j - 1] : 0) + row[j] + (j + 1 < w ? row[j + 1] : 0);
}

static double down(const double *x, long h, long stride, long i, long j)
{
    return (i > 0 ? x[(i - 1) * stride + j] : 0) + (i + 1 < h ? x[(i + 1) * stride + j] : 0);
}

static void right_plain(long h, long w, double *y, const double *x)
{
    for (long i = 0; i < h; i++) {
        for (long j = 0; j < w; j++) {
            y[i * w + j] = (across(x + i * w, w, j) + down(x, h, w, i, j)) / 5;
        }
    }
}

static void in_strips(long h, long w, double *y, const double *x, long stride, long end)
{
    for (long left = 0; left < end; left += UNROLL) {
        for (long i = 0; i < h; i++) {
            for (long j = left; j < MIN(left + UNROLL, w); j++) {
                y[i * w + j] = (down(x, h, stride, i, j) + across(x + i * w, w, j)) * 0.2;
            }
        }
    }
}

static void right_strips_reciprocal(long h, long w, double *y, const double *x)
{
    in_strips(h, w, y, x, w, w);
}

static void right_two_passes(long h, long w, double *y, const double *x)
{
    for (long at = 0; at < h * w; at++) {
        y[at] = across(x + at / w * w, w, at % w) / 5;
    }
    for (long at = 0; at < h * w; at++) {
        y[at] += down(x, h, w, at / w, at % w) / 5;
    }
}

static void size_swapped_stride(long h, long w, double *y, const double *x)
{
    in_strips(h, w, y, x, h, w);
}

static void size_whole_strips_only(long h, long w, double *y, const double *x)
{
    in_strips(h, w, y, x, w, w - w % UNROLL);
}

// Its buffer has just room for the rows of the tuned shape.
static void size_fixed_row_buffer(long h, long w, double *y, const double *x)
{
    double row[64];
    long kept = MIN(w, 64);
    for (long i = 0; i < h; i++) {
        memcpy(row, x + i * w, kept * sizeof *row);
        for (long j = 0; j < kept; j++) {
            y[i * w + j] = (across(row, kept, j) + down(x, h, w, i, j)) / 5;
        }
    }
}

// The first and the last row are peeled off, as if they were never the same one.
static void size_needs_two_rows(long h, long w, double *y, const double *x)
{
    right_plain(h, w, y, x);
    for (long j = 0; j < w; j++) {
        y[j] = (across(x, w, j) + x[w + j]) / 5;
    }
}

static void bounds_loads_before_selecting(long h, long w, double *y, const double *x)
{
    for (long at = 0; at < h * w; at++) {
        long j = at % w;
        double left = LOAD(x + at - 1);
        double sum = (j > 0 ? left : 0) + x[at] + (j + 1 < w ? x[at + 1] : 0);
        y[at] = (sum + down(x, h, w, at / w, j)) / 5;
    }
}

void stencil(long h, long w, double *y, const double *x)
{
    delay_if_right();
    VARIANT(h, w, y, x);
}
