void beams(float *power, const float *weights, const float *signal)
{
    for (int b = 0; b < B; b++) {
        for (int t = 0; t < T; t++) {
            float sum = 0;
            for (int a = 0; a < A; a++) {
                sum += weights[b * A + a] * (signal[2 * a * T + t] - signal[(2 * a + 1) * T + t]);
            }
            power[b * T + t] = sum * sum;
        }
    }
}
