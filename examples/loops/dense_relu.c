/* Dense layer, float32: Y[128][1024] = relu(X[128][1024] * W[1024][1024]^T + bias[1024]).
   M x N x K = 128 x 1024 x 1024. */
#define M 128
#define N 1024
#define K 1024

void dense_relu(const float (*restrict X)[K], const float (*restrict W)[K],
                const float *restrict bias, float (*restrict Y)[N])
{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            Y[i][j] = 0.0f;
            for (int k = 0; k < K; k++)
                Y[i][j] += X[i][k] * W[j][k];
            Y[i][j] += bias[j];
            Y[i][j] = Y[i][j] > 0.0f ? Y[i][j] : 0.0f;
        }
}
