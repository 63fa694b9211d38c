// The few loops of linear algebra that the model needs. Vectors are padded with zeros to whole
// blocks, which lets a compiler vectorise them without remainders.
#pragma once

#include <math.h>
#include <string.h>

enum {
    BLOCK = 8
};

static inline size_t padded(size_t count)
{
    return (count + BLOCK - 1) / BLOCK * BLOCK;
}

static inline float block_sum(const float *block)
{
    return ((block[0] + block[4]) + (block[2] + block[6])) +
           ((block[1] + block[5]) + (block[3] + block[7]));
}

static inline float dot_product(const float *a, const float *b, size_t count)
{
    float sums[BLOCK] = {0};
    for (size_t first = 0; first < count; first += BLOCK) {
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++) {
            sums[i] += a[first + i] * b[first + i];
        }
    }
    return block_sum(sums);
}

static inline void add_scaled(float *restrict sum, const float *restrict more, float scale,
                              size_t count)
{
    for (size_t first = 0; first < count; first += BLOCK) {
#pragma omp simd
        for (size_t i = 0; i < BLOCK; i++) {
            sum[first + i] += scale * more[first + i];
        }
    }
}

// A whitener W of a covariance K is the inverse of its Cholesky factor: lower triangular, with
// W'W = inverse(K). This adds row `count`, for a point with the given covariances and variance.
static inline void whitener_extend(float *rows, size_t stride, size_t count,
                                   const float *covariances, float variance, float floor)
{
    float *row = rows + count * stride;
    memset(row, 0, padded(count + 1) * sizeof *row);
    for (size_t i = 0; i < count; i++) {
        float part = dot_product(rows + i * stride, covariances, i + 1);
        add_scaled(row, rows + i * stride, -part, i + 1);
        variance -= part * part;
    }
    row[count] = 1;
    float scale = 1 / sqrtf(variance > floor ? variance : floor);
    for (size_t i = 0; i <= count; i++) {
        row[i] *= scale;
    }
}

// Sets `out` to inverse(K) x `vector`.
static inline void whitener_solve(const float *rows, size_t stride, size_t count,
                                  const float *vector, float *out)
{
    memset(out, 0, padded(count) * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        add_scaled(out, rows + i * stride, dot_product(rows + i * stride, vector, i + 1), i + 1);
    }
}
