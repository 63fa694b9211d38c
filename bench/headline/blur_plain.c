void blur(float *out, const float *in, const float *weights)
{
    for (int at = 0; at < N * N; at++) {
        out[at] = 0;
        for (int tap = 0; tap < R * R; tap++) {
            out[at] += weights[tap] * in[(at / N + tap / R) * (N + R) + at % N + tap % R];
        }
    }
}
