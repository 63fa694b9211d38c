// How alike the scores of two points are expected to be. It is the sum of two parts:
//   a local part, which falls with a weighted distance and captures whatever is local;
//   a trend, linear and quadratic in the columns, which generalises across the space.
// Where a kernel has several loop nests, that sum has a term for each, which sees only the nest's
// columns and the shared ones. So what is learnt of one nest holds whatever the others do.
#pragma once

#include <stddef.h>

// The columns that one term sees.
struct covariance_term {
    size_t *columns;
    size_t width;
};

// The sizes of a kernel's parts. A gradient has the same shape, and is by their logarithms.
struct scales {
    float *weights;       // For each column, the distance that a difference of one or more adds.
    float *uncertainties; // For each column, the variance of the trend's slope.
    float *shares;        // For each term, a factor on it.
    float signal;         // The variance of the local part.
    float noise;          // The variance of a measurement.
};

struct scales scales_new(size_t width, size_t term_count);
void scales_clear(struct scales *scales);

// Points, stored so that a block of them can be compared with another point at once.
struct points {
    float *values;
    size_t width;
    size_t count;
    size_t stride; // Its capacity, padded.
    const struct covariance_term *terms;
    size_t term_count;
};

// Borrows the terms.
struct points points_new(size_t width, size_t capacity, const struct covariance_term *terms,
                         size_t term_count);
void points_add(struct points *points, const float *point);
void points_get(const struct points *points, size_t index, float *point);

// A point's covariances with others, and the two quantities that they came from. All are padded.
// Those two have a row of the points' `stride` for each term.
struct similarity {
    float *covariances;
    float *correlations; // 1 at no distance, falling towards 0.
    float *trends;
};

// Compares `point` with the first `count` of `points`.
void kernel_compare(const struct scales *scales, const struct points *points, size_t count,
                    const float *point, struct similarity out);

// The variance of the score at `point`, before any data and without noise.
float kernel_variance(const struct scales *scales, const struct points *points, const float *point);

// Adds to `gradient` that of the sum of `factors` x the covariances of kernel_compare(). The
// factors are padded with zeros, and the similarity is overwritten.
void kernel_differentiate(const struct scales *scales, const struct points *points, size_t count,
                          const float *point, struct similarity similarity, const float *factors,
                          struct scales *gradient);
