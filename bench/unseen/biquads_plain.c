void biquads(float *out, const float *in, const float *coefficients)
{
    for (int s = 0; s < S; s++) {
        for (int at = 0; at < T * C; at++) {
            float near = at >= C ? out[at - C] : 0;
            float far = at >= 2 * C ? out[at - 2 * C] : 0;
            out[at] = (s ? out[at] : in[at]) + 0.25f * coefficients[2 * s + 1] * far +
                      0.25f * coefficients[2 * s] * near;
        }
    }
}
