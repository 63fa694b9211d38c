#if CASE == 3
#error "this case does not build"
#endif

void twice(float *out, const float *in, int salt)
{
    for (volatile int hangs = salt == 7; hangs;) {
    }
    for (long i = 0; i < 256; i++) {
        out[salt == 5 ? i << 40 : i] = salt == 1 && i == 99 ? 7 : 2 * in[i];
    }
}
