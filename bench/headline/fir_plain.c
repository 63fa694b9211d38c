void fir(float *y, const float *x, const float *taps)
{
    for (int i = 0; i < N; i++) {
        y[i] = 0;
        for (int t = 0; t < TAPS; t++) {
            y[i] += taps[t] * x[i + t];
        }
    }
}
