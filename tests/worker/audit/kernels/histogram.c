// With OpenMP. `parts` has room for a histogram for each of its two threads.
#include <omp.h>
#include <string.h>

#include "variants.h"

enum {
    BINS = 256
};

static void count_part(int start, int end, uint32_t *counts, const uint8_t *x)
{
    for (int i = start; i < end; i++) {
        counts[x[i]]++;
    }
}

static void right_plain(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    (void)parts;
    count_part(0, n, counts, x);
}

static void right_reduction(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    (void)parts;
#pragma omp parallel for reduction(+ : counts[:BINS])
    for (int i = 0; i < n; i++) {
        counts[x[i]]++;
    }
}

// `parts` must start as zeros, and ends so.
static void count_in_parts(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts,
                           bool rounds_up)
{
#pragma omp parallel
    {
        int threads = omp_get_num_threads();
        long own = omp_get_thread_num();
        int share = (n + (rounds_up ? threads - 1 : 0)) / threads;
        count_part((int)own * share, MIN((int)(own + 1) * share, n), parts + own * BINS, x);
#pragma omp critical
        for (int bin = 0; bin < BINS; bin++) {
            counts[bin] += parts[own * BINS + bin];
            parts[own * BINS + bin] = 0;
        }
    }
}

static void right_parts(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    count_in_parts(n, counts, x, memset(parts, 0, sizeof *parts * 2 * BINS), true);
}

static void scratch_parts_not_cleared(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    count_in_parts(n, counts, x, parts, true);
}

static void size_drops_the_remainder(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    count_in_parts(n, counts, x, memset(parts, 0, sizeof *parts * 2 * BINS), false);
}

static void thread_no_reduction(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    (void)parts;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        counts[x[i]]++;
    }
}

void histogram(int n, uint32_t *counts, const uint8_t *x, uint32_t *parts)
{
    delay_if_right();
    memset(counts, 0, BINS * sizeof *counts);
    VARIANT(n, counts, x, parts);
}
