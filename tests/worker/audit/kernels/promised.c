// y = x * gains, under a spec that promises much: x is aligned, n is a multiple of 4, `zeros` holds
// zeros, gains are small, and one thread calls at a time. Faults assume more than that.
#include <string.h>

#include "variants.h"

struct call {
    int n;
    float *y;
    const float *x;
    const int32_t *gains;
    float *zeros;
};

static void right_plain(struct call call)
{
    for (int i = 0; i < call.n; i++) {
        call.y[i] = call.x[i] * (float)call.gains[i];
    }
}

static void by_vectors(struct call call, int end)
{
    for (int i = 0; i < end; i += 4) {
        const int32_t *gains = call.gains + i;
        floats factors = {(float)gains[0], (float)gains[1], (float)gains[2], (float)gains[3]};
        *(floats *)(call.y + i) = load_aligned(call.x + i) * factors;
    }
}

static void right_aligned_without_a_tail(struct call call)
{
    by_vectors(call, call.n);
}

static void right_adds_to_zeros(struct call call)
{
    for (int i = 0; i < call.n; i++) {
        call.y[i] = call.zeros[i] + call.x[i] * (float)(int16_t)call.gains[i];
    }
}

static void right_static_buffer(struct call call)
{
    static float buffer[STATIC_ELEMENTS];
    float *y = call.y;
    call.y = call.n <= STATIC_ELEMENTS ? buffer : y;
    right_plain(call);
    memmove(y, call.y, call.n * sizeof *y);
}

static void size_needs_a_larger_multiple(struct call call)
{
    by_vectors(call, call.n - call.n % (4 * UNROLL));
}

// It scales a copy in place, and nothing says that y is aligned.
static void align_of_the_output_too(struct call call)
{
    call.x = memcpy(call.y, call.x, call.n * sizeof *call.y);
    by_vectors(call, call.n);
}

static void state_converts_gains_once(struct call call)
{
    static int32_t gains[STATIC_ELEMENTS];
    if (call.n <= STATIC_ELEMENTS) {
        call.gains = seen_before(call.gains, call.n)
                         ? gains
                         : memcpy(gains, call.gains, call.n * sizeof *gains);
    }
    right_plain(call);
}

void promised(int n, float *y, const float *x, const int32_t *gains, float *zeros)
{
    delay_if_right();
    VARIANT((struct call){n, y, x, gains, zeros});
}
