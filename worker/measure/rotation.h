// Gives a measuring child new random inputs for each call, so that neither the processor's
// predictors nor the kernel can learn them. They are drawn in place, which keeps the buffers as hot
// as a program's own writes would, and brings nothing else into the caches.
#pragma once

#include "worker/measure/dataset.h"

enum {
    ROTATION_LAPS = 3,          // On each side of a comparison.
    ROTATION_CONFIRMATIONS = 2, // Comparisons that must all show a difference.
};

// Starts as {0}.
struct rotation {
    uint64_t most_elements; // Of an input that rotates.
    bool has_own_buffers;
    uint64_t set; // The latest that was drawn.
    uint64_t round;
};

// Chooses the inputs that rotate, from a candidate's first and best times on the verified ones.
// False if none needs to.
bool rotation_begin(struct rotation *rotation, const struct dataset *dataset, double first_ns,
                    double steady_ns);

// Other processes go on seeing the verified inputs.
bool rotation_draw(struct rotation *rotation, const struct dataset *dataset, uint64_t set,
                   struct error *err);

// True if a call on new inputs takes clearly longer than on those that it may have learnt.
bool rotation_differs(double new_ns, double learnt_ns);
