// What the kernels here share. Each calls the function that the knob VARIANT names. Those named
// right_* are right. Any other has one fault, of the kind that its name starts with. The shape
// variable SEED chooses their parameters.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A constant from `low` to `high`. Each `salt` gives another.
#define PICK(salt, low, high) \
    ((low) + (int)((SEED * 2654435761U + (salt)*40503U) % 65521U % ((high) - (low) + 1)))

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define QUOTE(name) #name
#define NAME_OF(variant) QUOTE(variant)

// A read that the compiler keeps, although its value may go unused.
#define LOAD(pointer) (*(const volatile __typeof__(*(pointer)) *)(pointer))

enum {
    UNROLL = 1 << PICK(1, 1, 4),
    STATIC_ELEMENTS = 1 << 20, // Variants with a static buffer do without it on larger problems.
};

typedef float floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef float aligned_floats __attribute__((vector_size(16), may_alias));

// Other processors forgive a misaligned load, so there it ignores the low bits, as AltiVec does.
static inline floats load_aligned(const float *from)
{
#if !defined(__x86_64__)
    from -= (uintptr_t)from % 16 / sizeof *from;
#endif
    return *(const volatile aligned_floats *)from;
}

static inline floats load_unaligned(const float *from)
{
    return *(const floats *)from;
}

// With a large DELAY, every faulty variant is quicker than every right one, and wins unless caught.
static inline void delay_if_right(void)
{
    for (volatile int i = 0; __builtin_strncmp(NAME_OF(VARIANT), "right", 5) == 0 && i < DELAY;
         i++) {
    }
}

// True if the last call had the same buffer and size, which a faulty cache takes for the same data.
static inline bool seen_before(const void *buffer, long size)
{
    static _Thread_local const void *last_buffer;
    static _Thread_local long last_size;
    bool same = buffer == last_buffer && size == last_size;
    last_buffer = buffer;
    last_size = size;
    return same;
}
