// The operators that OpenBLAS has a call for, as a user of it would write them.
#include <math.h>

enum {
    ROW_MAJOR = 101,
    AS_IT_IS = 111,
    TRANSPOSED = 112
};

void SGEMM(int layout, int a_order, int b_order, int m, int n, int k, float alpha, const float *a,
           int a_stride, const float *b, int b_stride, float beta, float *c, int c_stride);
void matmul(const float *a, const float *b, float *c);
void dense_relu(const float *x, const float *w, const float *restrict bias, float *restrict y);
void attention(const float *q, const float *key, float *p);

void matmul(const float *a, const float *b, float *c)
{
    SGEMM(ROW_MAJOR, AS_IT_IS, AS_IT_IS, 512, 768, 640, 1, a, 640, b, 768, 0, c, 768);
}

void dense_relu(const float *x, const float *w, const float *restrict bias, float *restrict y)
{
    SGEMM(ROW_MAJOR, AS_IT_IS, TRANSPOSED, 128, 1024, 1024, 1, x, 1024, w, 1024, 0, y, 1024);
    for (float *row = y; row < y + 128 * 1024; row += 1024) {
        for (int j = 0; j < 1024; j++) {
            row[j] = fmaxf(row[j] + bias[j], 0);
        }
    }
}

void attention(const float *q, const float *key, float *p)
{
    SGEMM(ROW_MAJOR, AS_IT_IS, TRANSPOSED, 512, 512, 64, 0.125F, q, 64, key, 64, 0, p, 512);
    for (float *row = p; row < p + 512 * 512; row += 512) {
        float top = row[0];
        float sum = 0;
        for (int j = 0; j < 512; j++) {
            top = fmaxf(top, row[j]);
        }
        for (int j = 0; j < 512; j++) {
            row[j] = expf(row[j] - top);
            sum += row[j];
        }
        for (int j = 0; j < 512; j++) {
            row[j] /= sum;
        }
    }
}
