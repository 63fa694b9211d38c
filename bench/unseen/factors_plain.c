void factors(float *out, const float *tensor, const float *b, const float *c)
{
    for (int at = 0; at < I * R; at++) {
        int i = at / R;
        int r = at % R;
        out[at] = 0;
        for (int j = 0; j < J; j++) {
            for (int k = 0; k < K; k++) {
                out[at] += tensor[(i * J + j) * K + k] * (b[j * R + r] * c[k * R + r]);
            }
        }
    }
}
