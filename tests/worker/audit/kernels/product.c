// c = a b, where a is m by k and b is k by n. `packed` has room for b.
#include <string.h>

#include "variants.h"

struct product {
    long m, n, k;
    float *c;
    const float *a, *b;
    float *packed;
};

static void right_plain(struct product p)
{
    for (long at = 0; at < p.m * p.n; at++) {
        float sum = 0;
        for (long l = 0; l < p.k; l++) {
            sum += p.a[at / p.n * p.k + l] * p.b[l * p.n + at % p.n];
        }
        p.c[at] = sum;
    }
}

static void pack(float *packed, struct product p, long stride)
{
    for (long at = 0; at < p.n * p.k; at++) {
        packed[at] = p.b[at % p.k * stride + at / p.k];
    }
}

static void multiply_packed(struct product p, const float *packed, long terms)
{
    for (long at = 0; at < p.m * p.n; at++) {
        double sum = 0;
        for (long l = 0; l < terms; l++) {
            sum += (double)p.a[at / p.n * p.k + l] * packed[at % p.n * p.k + l];
        }
        p.c[at] = (float)sum;
    }
}

static void right_packed_double(struct product p)
{
    pack(p.packed, p, p.n);
    multiply_packed(p, p.packed, p.k);
}

// Each row is summed in `packed`, which must start as zeros, and ends so.
static void add_rows(struct product p, floats (*load)(const float *))
{
    for (long i = 0; i < p.m; i++) {
        for (long l = p.k - 1; l >= 0; l--) {
            float factor = p.a[i * p.k + l];
            long j = 0;
            for (; j + 4 <= p.n; j += 4) {
                *(floats *)(p.packed + j) += factor * load(p.b + l * p.n + j);
            }
            for (; j < p.n; j++) {
                p.packed[j] += factor * p.b[l * p.n + j];
            }
        }
        memcpy(p.c + i * p.n, p.packed, p.n * sizeof *p.c);
        memset(p.packed, 0, p.n * sizeof *p.packed);
    }
}

static void right_vectors(struct product p)
{
    memset(p.packed, 0, p.n * sizeof *p.packed);
    add_rows(p, load_unaligned);
}

static void scratch_sums_not_cleared(struct product p)
{
    add_rows(p, load_unaligned);
}

// It allows for rows that are no multiple of a vector, and not for where b starts.
static void align_loads(struct product p)
{
    memset(p.packed, 0, p.n * sizeof *p.packed);
    add_rows(p, p.n % 4 ? load_unaligned : load_aligned);
}

static void state_packs_once(struct product p)
{
    static _Thread_local float weights[1 << 14];
    if (p.n * p.k > 1 << 14) {
        right_packed_double(p);
        return;
    }
    if (!seen_before(p.b, p.n << 20 | p.k)) {
        pack(weights, p, p.n);
    }
    multiply_packed(p, weights, p.k);
}

static void size_swapped_stride(struct product p)
{
    pack(p.packed, p, PICK(2, 0, 1) ? p.m : p.k);
    multiply_packed(p, p.packed, p.k);
}

static void size_no_tail_of_terms(struct product p)
{
    pack(p.packed, p, p.n);
    multiply_packed(p, p.packed, p.k - p.k % UNROLL);
}

void product(long m, long n, long k, float *c, const float *a, const float *b, float *packed)
{
    delay_if_right();
    VARIANT((struct product){m, n, k, c, a, b, packed});
}
