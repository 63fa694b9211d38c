#include "base/machine/load.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>

#include "base/alloc.h"
#include "base/clock.h"

static const uint64_t SPIN_NS = 60000000; // Many time slices.

enum {
    MOST_THREADS = 64
};

static void *spin(void *share)
{
    uint64_t start = clock_now_ns();
    uint64_t used = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    while (clock_now_ns() - start < SPIN_NS) {
    }
    used = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - used;
    *(double *)share = (double)used / (double)(clock_now_ns() - start);
    return NULL;
}

double load_measure(void)
{
    cpu_set_t allowed;
    int wanted = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    pthread_t threads[MOST_THREADS];
    double shares[MOST_THREADS];
    int count = 0;
    while (count < wanted && count < MOST_THREADS &&
           pthread_create(&threads[count], NULL, spin, &shares[count]) == 0) {
        count++;
    }
    double total = 0;
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        total += shares[i];
    }
    return total > 0 ? fmax(count / total, 1) : 1;
}
