// Prints the median nanoseconds a call of touch(), over as many distinct shapes as argv[1] says.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    CALLS = 1 << 20,
    ROUNDS = 15,
};

void touch(int *out, int m, int n, int k);

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    static int shapes[CALLS]; // In random order, so that no branch predictor learns them.
    int count = argc > 1 ? atoi(argv[1]) : 1;
    for (int i = 0; i < CALLS; i++) {
        shapes[i] = rand() % count;
    }
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        int out;
        double start = now_ns();
        for (int i = 0; i < CALLS; i++) {
            touch(&out, 64 + shapes[i] % 8 * 31, 64 + shapes[i] / 8 % 8 * 7, 64 + shapes[i] / 64);
        }
        times[round] = (now_ns() - start) / CALLS;
    }
    qsort(times, ROUNDS, sizeof *times, compare);
    printf("%f\n", times[ROUNDS / 2]);
}
