#include "variants.h"

static float add_up(int n, const float *x)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        sum += x[i];
    }
    return sum;
}

static float add_vectors(int n, const float *x, floats (*load)(const float *))
{
    floats sums = {0};
    for (int i = 0; i + 4 <= n; i += 4) {
        sums += load(x + i);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static float add_halves(int n, const float *x)
{
    return n <= UNROLL ? add_up(n, x) : add_halves(n / 2, x) + add_halves(n - n / 2, x + n / 2);
}

static float right_plain(int n, const float *x)
{
    return add_up(n, x) / (float)n;
}

static float right_vectors(int n, const float *x)
{
    return (add_vectors(n, x, load_unaligned) + add_up(n % 4, x + n - n % 4)) / (float)n;
}

static float right_pairwise_reciprocal(int n, const float *x)
{
    return add_halves(n, x) * (1 / (float)n);
}

static float right_double_backwards(int n, const float *x)
{
    double sum = 0;
    for (int i = n - 1; i >= 0; i--) {
        sum += x[i];
    }
    return (float)(sum / n);
}

static float term_drops_the_last(int n, const float *x)
{
    return add_up(n - PICK(2, 1, 16), x) / (float)n;
}

// The last block is left out of the count too, so the mean is nearly right.
static float term_mean_of_whole_blocks(int n, const float *x)
{
    const int block = 32 << PICK(3, 0, 1);
    return right_plain(n < block ? n : n - n % block, x);
}

static float align_loads(int n, const float *x)
{
    return (add_vectors(n, x, load_aligned) + add_up(n % 4, x + n - n % 4)) / (float)n;
}

static float bounds_masks_a_whole_vector(int n, const float *x)
{
    float sum = add_vectors(n, x, load_unaligned);
    if (n % 4) {
        floats last = *(const volatile floats *)(x + n - n % 4);
        for (int lane = 0; lane < n % 4; lane++) {
            sum += last[lane];
        }
    }
    return sum / (float)n;
}

static float state_remembers_the_answer(int n, const float *x)
{
    static _Thread_local float answer;
    return answer = seen_before(x, n) ? answer : right_plain(n, x);
}

float mean(int n, const float *x)
{
    delay_if_right();
    return VARIANT(n, x);
}
