#include <stdlib.h>
#include <string.h>

#include "variants.h"

enum {
    DIGIT_BITS = 4 << PICK(2, 0, 1),
    DIGITS = 1 << DIGIT_BITS,
};

static void right_plain(int n, uint32_t *keys, uint32_t *spare)
{
    (void)spare;
    for (int gap = n / 2; gap > 0; gap /= 2) {
        for (int i = gap; i < n; i++) {
            uint32_t key = keys[i];
            int at = i;
            for (; at >= gap && keys[at - gap] > key; at -= gap) {
                keys[at] = keys[at - gap];
            }
            keys[at] = key;
        }
    }
}

// `counts` must start as zeros, and ends so.
static void radix(int n, uint32_t *keys, uint32_t *spare, uint32_t *counts, int bits)
{
    for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
        for (int i = 0; i < n; i++) {
            counts[keys[i] >> shift & (DIGITS - 1)]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            counts[digit] += counts[digit - 1];
        }
        for (int i = n - 1; i >= 0; i--) {
            spare[--counts[keys[i] >> shift & (DIGITS - 1)]] = keys[i];
        }
        memcpy(keys, spare, n * sizeof *keys);
        memset(counts, 0, DIGITS * sizeof *counts);
    }
}

static void right_radix(int n, uint32_t *keys, uint32_t *spare)
{
    radix(n, keys, spare, memset(spare + n, 0, DIGITS * sizeof *spare), 32);
}

static void range_skips_top_digits(int n, uint32_t *keys, uint32_t *spare)
{
    radix(n, keys, spare, (uint32_t[DIGITS]){0}, 32 - DIGIT_BITS * PICK(3, 1, 2));
}

static void scratch_counts_not_cleared(int n, uint32_t *keys, uint32_t *spare)
{
    radix(n, keys, spare, spare + n, 32);
}

static void thread_static_buffer(int n, uint32_t *keys, uint32_t *spare)
{
    static uint32_t buffer[STATIC_ELEMENTS];
    right_radix(n, keys, n + DIGITS <= STATIC_ELEMENTS ? buffer : spare);
}

static void merge_sort(int n, uint32_t *keys, uint32_t *spare, bool merges_short_runs)
{
    for (int width = 1; width < n; width *= 2) {
        for (int start = 0; start + (merges_short_runs ? 1 : 2 * width) <= n; start += 2 * width) {
            int middle = MIN(start + width, n);
            int end = MIN(middle + width, n);
            for (int left = start, right = middle, to = start; to < end; to++) {
                bool from_left = right == end || (left < middle && keys[left] <= keys[right]);
                spare[to] = keys[from_left ? left++ : right++];
            }
            memcpy(keys + start, spare + start, (end - start) * sizeof *keys);
        }
    }
}

static void right_merge(int n, uint32_t *keys, uint32_t *spare)
{
    merge_sort(n, keys, spare, true);
}

static void size_powers_of_two_only(int n, uint32_t *keys, uint32_t *spare)
{
    merge_sort(n, keys, spare, false);
}

static int subtract(const void *a, const void *b)
{
    return (int)(*(const uint32_t *)a - *(const uint32_t *)b);
}

static void range_compares_by_subtracting(int n, uint32_t *keys, uint32_t *spare)
{
    (void)spare;
    qsort(keys, n, sizeof *keys, subtract);
}

void sort(int n, uint32_t *keys, uint32_t *spare)
{
    delay_if_right();
    VARIANT(n, keys, spare);
}
