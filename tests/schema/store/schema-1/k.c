#include <stdlib.h>
#include <unistd.h>

#if X == 5
#error "five does not build"
#endif

void k(int *y, const int *x)
{
    if (X == 3) {
        abort();
    }
    usleep(X == 0 ? 1000000 : X == 1 ? 1000 * T_1 : X == 6 ? 400000 : 0);
    for (int i = 0; i < N; i++) {
        y[i] = x[i] + (X == 4);
    }
}
