// A small kernel in intrinsics, whose header takes far longer to compile than it does.
#include <immintrin.h>

void dot(float *out, const float *a, const float *b)
{
    __m128 sums[SUMS] = {0};
    for (long i = 0; i < LENGTH; i += 4 * SUMS) {
        for (long j = 0; j < SUMS; j++) {
            __m128 product = _mm_mul_ps(_mm_load_ps(&a[i + 4 * j]), _mm_load_ps(&b[i + 4 * j]));
            sums[j] = _mm_add_ps(sums[j], product);
        }
    }
    for (long j = 1; j < SUMS; j++) {
        sums[0] = _mm_add_ps(sums[0], sums[j]);
    }
    *out = sums[0][0] + sums[0][1] + sums[0][2] + sums[0][3];
}
