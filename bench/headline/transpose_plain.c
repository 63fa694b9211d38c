void transpose(float *out, const float *in)
{
    for (int at = 0; at < M * N; at++) {
        out[at % N * M + at / N] = in[at];
    }
}
