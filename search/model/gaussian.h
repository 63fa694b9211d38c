// A Gaussian process over points that are rows of numbers. It knows nothing of knobs.
#pragma once

#include <stddef.h>

// What is believed of one column of a point before any data.
struct column {
    size_t group; // Columns of a group tend to matter, or not, together.
    float weight; // Points are this much further apart for each unit of difference, up to one.
    float slope;  // The score rises this much for each unit...
    float doubt;  // ...give or take the root of this.
};

struct prediction {
    float mean;
    float deviation;
};

struct gaussian;

// Copies the columns. It can hold `capacity` points, scored and pending.
struct gaussian *gaussian_new(const struct column *columns, size_t width, size_t capacity);
void gaussian_free(struct gaussian *process);

// Drops the points, and keeps what has been learnt about the columns.
void gaussian_reset(struct gaussian *process);
void gaussian_add(struct gaussian *process, const float *point, float score);

// Call this after adding points. It first spends `steps` on learning which columns matter.
void gaussian_fit(struct gaussian *process, int steps);

// After a fit, adds a point whose score is yet to come: it lowers the doubt around itself and
// changes no mean.
void gaussian_expect(struct gaussian *process, const float *point);

// The mean alone is much cheaper.
float gaussian_mean(struct gaussian *process, const float *point);
struct prediction gaussian_predict(struct gaussian *process, const float *point);
