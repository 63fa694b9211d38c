// A Gaussian process over points that are rows of numbers. It knows nothing of knobs.
#pragma once

#include "search/model/relevance.h"

struct prediction {
    float mean;
    float deviation; // Of the true score, without the noise of measuring it.
};

struct gaussian;

// Borrows the columns. It can hold `capacity` points, scored and pending.
struct gaussian *gaussian_new(const struct column *columns, size_t width, size_t capacity);
void gaussian_free(struct gaussian *process);

// Drops the points, and keeps what has been learnt. The columns, but not their groups, may have
// changed.
void gaussian_reset(struct gaussian *process);
void gaussian_add(struct gaussian *process, const float *point, float score);

// Call this after adding points. It first spends `steps` on learning which columns matter.
void gaussian_fit(struct gaussian *process, int steps);

// After a fit, adds a point whose score is yet to come: it lowers the uncertainty around itself and
// changes no mean.
void gaussian_expect(struct gaussian *process, const float *point);

// The mean alone is much cheaper.
float gaussian_mean(struct gaussian *process, const float *point);
struct prediction gaussian_predict(struct gaussian *process, const float *point);
