// The reference runs on the host. It takes the constants as a parameter, and no shared memory.
void convolve(float *restrict out, const float *image, const float *filter)
{
    for (long y = 0; y < HEIGHT; y++) {
        float *row = out + y * WIDTH;
        for (long x = 0; x < WIDTH; x++) {
            row[x] = 0;
        }
        for (long tap = 0; tap < (long)TAPS * TAPS; tap++) {
            const float *pixels = image + (y + tap / TAPS) * (WIDTH + TAPS - 1) + tap % TAPS;
            for (long x = 0; x < WIDTH; x++) {
                row[x] += pixels[x] * filter[tap];
            }
        }
    }
}
