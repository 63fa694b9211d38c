// y = A x, where A has m rows of n floats. The tuner defines these macros:
//
//   VEC    floats in a vector
//   ROWS   rows that share one pass over x
#include <string.h>

typedef float vector __attribute__((vector_size(VEC * sizeof(float))));

static inline void multiply_rows(float *y, const float *a, const float *x, int rows, int n)
{
    vector sums[ROWS] = {0};
    int column = 0;
    for (; column + VEC <= n; column += VEC) {
        vector xs;
        memcpy(&xs, x + column, sizeof xs);
        for (int row = 0; row < rows; row++) {
            vector as;
            memcpy(&as, a + (size_t)row * n + column, sizeof as);
            sums[row] += as * xs;
        }
    }
    for (int row = 0; row < rows; row++) {
        float sum = 0;
        for (int lane = 0; lane < VEC; lane++) {
            sum += sums[row][lane];
        }
        for (int rest = column; rest < n; rest++) {
            sum += a[(size_t)row * n + rest] * x[rest];
        }
        y[row] = sum;
    }
}

void gemv(float *y, const float *a, const float *x, int m, int n)
{
    int row = 0;
    for (; row + ROWS <= m; row += ROWS) {
        multiply_rows(y + row, a + (size_t)row * n, x, ROWS, n);
    }
    for (; row < m; row++) {
        multiply_rows(y + row, a + (size_t)row * n, x, 1, n);
    }
}
