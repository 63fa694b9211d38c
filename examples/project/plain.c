#include <stddef.h>

void gemv(float *y, const float *a, const float *x, int m, int n)
{
    for (int row = 0; row < m; row++) {
        double sum = 0;
        for (int column = 0; column < n; column++) {
            sum += (double)a[(size_t)row * n + column] * x[column];
        }
        y[row] = (float)sum;
    }
}
