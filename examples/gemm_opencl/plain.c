// The reference runs on the host, and has no parameters for local memory.
void gemm(float *restrict c, const float *a, const float *b)
{
    for (long i = 0; i < M; i++) {
        float *row = c + i * N;
        for (long j = 0; j < N; j++) {
            row[j] = 0;
        }
        for (long k = 0; k < K; k++) {
            for (long j = 0; j < N; j++) {
                row[j] += a[i * K + k] * b[k * N + j];
            }
        }
    }
}
