// Multiplies a matrix of M x N, which may be given as arguments, by a vector, and checks the
// result.
#include <stdio.h>
#include <stdlib.h>

#ifdef DISPATCHED
#include "gemv.h"
#else
void gemv(float *y, const float *a, const float *x, int m, int n);
#endif

static int count_wrong(const float *y, const float *a, const float *x, size_t m, size_t n)
{
    int wrong = 0;
    for (size_t row = 0; row < m; row++) {
        float sum = 0;
        for (size_t column = 0; column < n; column++) {
            sum += a[row * n + column] * x[column];
        }
        wrong += y[row] != sum;
    }
    return wrong;
}

int main(int argc, char **argv)
{
    int m = argc == 3 ? atoi(argv[1]) : 256;
    int n = argc == 3 ? atoi(argv[2]) : 256;
#ifdef DISPATCHED
    const char *variant = gemv_variant(m, n);
    puts(variant ? variant : "no variant serves this shape");
    if (!variant) {
        return 1;
    }
#endif
    size_t inputs = (size_t)m * n + n;
    float *memory = calloc(inputs + m, sizeof *memory);
    for (size_t i = 0; i < inputs; i++) {
        memory[i] = (float)(i % 7) - 3; // Small whole numbers add up exactly in any order.
    }
    gemv(memory + inputs, memory + n, memory, m, n);
    int wrong = count_wrong(memory + inputs, memory + n, memory, m, n);
    puts(wrong ? "wrong" : "right");
    free(memory);
    return wrong != 0;
}
