// Learns which columns matter: a kernel's scales, fitted to the data under a prior that holds them
// near their first values until there is evidence.
#pragma once

#include "search/model/kernel.h"

// What is believed of one column of a point before any data.
struct column {
    size_t group; // A group's columns matter, or not, together. They count up from 0 in order.
    float weight; // As in struct scales.
    float uncertainty;
    float slope;     // How much the score is expected to rise for each unit.
    float half_life; // If that is only a rule of thumb, the trials that halve it. Else 0.
    float cpu_slope; // It takes the place of `slope` on a CPU.
    float gpu_slope; // It adds to `slope` on a GPU.
    size_t nest;     // From 1, if it bears on only one of several loop nests. Else 0.
};

enum device_class {
    DEVICE_CLASS_UNKNOWN,
    DEVICE_CLASS_CPU,
    DEVICE_CLASS_GPU,
};

// The column as it stands after so many trials.
struct column column_after(struct column column, enum device_class device_class, size_t trials);

struct relevance;

// Borrows the columns.
struct relevance *relevance_new(const struct column *columns, size_t width, size_t term_count);
void relevance_free(struct relevance *relevance);

// They last as long as `relevance`, and change with each step.
const struct scales *relevance_scales(const struct relevance *relevance);

// Brings the scales up to date with the columns.
void relevance_refresh(struct relevance *relevance);

// Takes one step up the gradient of the data's log likelihood and the prior.
void relevance_step(struct relevance *relevance, const struct scales *gradient);
