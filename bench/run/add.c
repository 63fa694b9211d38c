// A kernel on 960 kB that adds its own running time to the file $KERNEL_CLOCK, so that the rest of
// a trial's cost can be told from it.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

void add(float *y, const float *x)
{
    static long long *total_ns;
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (!total_ns) {
        const char *path = getenv("KERNEL_CLOCK");
        int fd = open(path ? path : "", O_RDWR);
        total_ns = mmap(NULL, sizeof *total_ns, PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
    }
    volatile int unique = X; // No two candidates have the same code.
    (void)unique;
    for (int i = 0; i < N; i++) {
        y[i] = x[i] + 1;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    *total_ns += (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec;
}
