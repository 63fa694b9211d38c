void product(long m, long n, long k, float c[m][n], const float a[m][k], const float b[k][n],
             float *packed)
{
    (void)packed;
    for (long i = 0; i < m; i++) {
        for (long j = 0; j < n; j++) {
            c[i][j] = 0;
            for (long l = 0; l < k; l++) {
                c[i][j] += a[i][l] * b[l][j];
            }
        }
    }
}
