void wave(float *out, const float *in, const float *weights)
{
    const int strides[] = {1, N + 8, (N + 8) * (N + 8)};
    for (int at = 0; at < N * N * N; at++) {
        const float *point =
            &in[(at / N / N + 4) * strides[2] + (at / N % N + 4) * strides[1] + at % N + 4];
        out[at] = weights[0] * *point;
        for (int tap = 0; tap < 12; tap++) {
            int offset = (tap / 3 + 1) * strides[tap % 3];
            out[at] += weights[tap / 3 + 1] * (point[offset] + point[-offset]);
        }
    }
}
