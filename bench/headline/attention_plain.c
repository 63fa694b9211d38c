#include <math.h>

void attention(float *restrict out, const float *q, const float *kt, const float *v)
{
    for (int row = 0; row < N; row++) {
        float scores[N] = {0};
        float sums[D] = {0};
        float total = 0;
        for (int d = 0; d < D; d++) {
            for (int key = 0; key < N; key++) {
                scores[key] += q[row * D + d] * kt[d * N + key];
            }
        }
        for (int key = 0; key < N; key++) {
            float weight = expf(scores[key] / 8);
            total += weight;
            for (int d = 0; d < D; d++) {
                sums[d] += weight * v[key * D + d];
            }
        }
        for (int d = 0; d < D; d++) {
            out[row * D + d] = sums[d] / total;
        }
    }
}
