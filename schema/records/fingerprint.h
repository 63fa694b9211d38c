// A short summary of the outputs that a worker takes to be right, by which workers are compared.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Starts as {0}, which says nothing.
struct fingerprint {
    uint64_t inputs;   // A hash. Never 0 once there is something to compare.
    uint64_t exact;    // A hash of integer outputs, or of a checksum.
    double projection; // Of the real outputs, each scaled to length 1, on fixed random signs.
};

// True only for the same inputs, and by far more than rounding explains.
static inline bool fingerprints_differ(const struct fingerprint *a, const struct fingerprint *b)
{
    const double ROUNDING = 0.05;
    return a->inputs && a->inputs == b->inputs &&
           (a->exact != b->exact || __builtin_fabs(a->projection - b->projection) > ROUNDING);
}
