// Fails unless the function sets x to e^z, over all of T's range and past it.
#include <float.h>
#include <math.h>
#include <stdio.h>

enum {
    COUNT = 4096,
    ROUNDS = 100,
};

void original(int n, int m, int p, int w, void *A, void *B, T *C, T *x, const void *E, const T *F,
              const T *z);

int main(void)
{
    static T x[COUNT];
    static T z[COUNT];
    const int is_float = sizeof(T) < sizeof(double);
    const long double reach = is_float ? 110 : 760;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++) {
            z[i] = (T)(reach * (2.0L * (i * ROUNDS + round) / (COUNT * ROUNDS) - 1));
        }
        z[0] = NAN;
        z[1] = INFINITY;
        z[2] = -INFINITY;
        original(0, 0, 0, 0, NULL, NULL, NULL, x, NULL, NULL, z);
        for (int i = 0; i < COUNT; i++) {
            long double exact = expl(z[i]);
            long double unit = is_float ? fmaxl(exact * FLT_EPSILON, FLT_TRUE_MIN)
                                        : fmaxl(exact * DBL_EPSILON, DBL_TRUE_MIN);
            if (x[i] != (T)exact && !(i == 0 && isnan(x[i])) && !(fabsl(x[i] - exact) <= unit)) {
                fprintf(stderr, "e^%a is %La, not %a\n", (double)z[i], exact, (double)x[i]);
                return 1;
            }
        }
    }
    return 0;
}
