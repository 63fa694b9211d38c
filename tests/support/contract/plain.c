void twice(float *out, const float *in, int salt)
{
    (void)salt;
    for (int i = 0; i < 256; i++) {
        out[i] = in[i] + in[i];
    }
}
