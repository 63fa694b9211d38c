// How alike the scores of two points are expected to be. It is the sum of two parts:
//   a local part, which falls with a weighted distance and captures whatever is local;
//   a trend, linear and quadratic in the columns, which generalises across the space.
#pragma once

#include <stddef.h>

// The sizes of a kernel's parts. A gradient has the same shape, and is by their logarithms.
struct scales {
    float *weights;       // For each column, the distance that a difference of one or more adds.
    float *uncertainties; // For each column, the variance of the trend's slope.
    float signal;         // The variance of the local part.
    float noise;          // The variance of a measurement.
};

struct scales scales_new(size_t width);
void scales_clear(struct scales *scales);

// Points, stored so that a block of them can be compared with another point at once.
struct points {
    float *values;
    size_t width;
    size_t count;
};

struct points points_new(size_t width, size_t capacity);
void points_add(struct points *points, const float *point);
void points_get(const struct points *points, size_t index, float *point);

// A point's covariances with others, and the two quantities that they came from. All are padded.
struct similarity {
    float *covariances;
    float *correlations; // 1 at no distance, falling towards 0.
    float *trends;
};

// Compares `point` with the first `count` of `points`.
void kernel_compare(const struct scales *scales, const struct points *points, size_t count,
                    const float *point, struct similarity out);

// The variance of the score at `point`, before any data and without noise.
float kernel_variance(const struct scales *scales, size_t width, const float *point);

// Adds to `gradient` that of the sum of `factors` x the covariances of kernel_compare(). The
// factors are padded with zeros, and are overwritten.
void kernel_differentiate(const struct scales *scales, const struct points *points, size_t count,
                          const float *point, struct similarity similarity, float *factors,
                          struct scales *gradient);
