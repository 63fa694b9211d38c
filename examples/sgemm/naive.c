// The reference: every candidate's output is checked against this one's.
void sgemm(float *restrict c, const float *restrict a, const float *restrict b)
{
    for (long i = 0; i < M; i++) {
        for (long j = 0; j < N; j++) {
            c[i * N + j] = 0;
        }
        for (long k = 0; k < K; k++) {
            for (long j = 0; j < N; j++) {
                c[i * N + j] += a[i * K + k] * b[k * N + j];
            }
        }
    }
}
