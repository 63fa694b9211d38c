// Seeded random numbers (SplitMix64), the same on every machine.
#pragma once

#include <math.h>
#include <stdint.h>

// Any state is a valid seed: `struct rng rng = {seed}`.
struct rng {
    uint64_t state;
};

// Scrambles the bits of `x`, one to one.
static inline uint64_t rng_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t rng_next(struct rng *rng)
{
    return rng_mix(rng->state += 0x9e3779b97f4a7c15U);
}

// Uniform in [0, bound). `bound` must be positive.
static inline uint64_t rng_below(struct rng *rng, uint64_t bound)
{
    uint64_t draw;
    uint64_t rest;
    do {
        draw = rng_next(rng);
        rest = draw % bound;
    } while (draw - rest > 0 - bound);
    return rest;
}

// Uniform in [0, 1).
static inline double rng_unit(struct rng *rng)
{
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

static inline double rng_normal(struct rng *rng)
{
    double radius = sqrt(-2 * log(1 - rng_unit(rng)));
    return radius * cos(2 * M_PI * rng_unit(rng));
}
