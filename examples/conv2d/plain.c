// The reference: the loop nest as it stands in a textbook.
#define PADDED_W ((W - 1) * STRIDE + R)

void conv2d(float *out, const float *in, const float *weights)
{
    for (long y = 0; y < H; y++) {
        for (long x = 0; x < W; x++) {
            for (long k = 0; k < K; k++) {
                float sum = 0;
                for (long r = 0; r < R; r++) {
                    for (long s = 0; s < R; s++) {
                        for (long c = 0; c < C; c++) {
                            sum += in[((y * STRIDE + r) * PADDED_W + x * STRIDE + s) * C + c] *
                                   weights[((r * R + s) * C + c) * K + k];
                        }
                    }
                }
                out[(y * W + x) * K + k] = sum;
            }
        }
    }
}
