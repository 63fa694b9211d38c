// Times builds of a kernel in turns, on inputs that no call has seen. It shares no code with tune.
//
//     referee ENTRY COUNT LOW HIGH LIBRARY... < TABLE
//
// ENTRY takes an output, COUNT integers from LOW to HIGH, and, if it wants one, the table of
// integers on standard input. Prints each library's median nanoseconds a call.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_ELEMENTS = 1 << 16,
    FIRST_LIBRARY = 5,
    TURNS = 300,
    CALLS_A_TURN = 10,
    CALLS = TURNS * CALLS_A_TURN,
};

typedef void kernel(int *out, const int *fresh, const int *table);

struct build {
    kernel *run;
    double times[CALLS];
};

struct inputs {
    _Alignas(64) int table[MOST_ELEMENTS];
    int fresh[MOST_ELEMENTS + 272]; // The excess keeps the buffers at different page offsets.
    int out[MOST_ELEMENTS];
    long count, low, high;
};

static double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static double time_call(kernel *run, struct inputs *inputs)
{
    for (long i = 0; i < inputs->count; i++) {
        inputs->fresh[i] = (int)(inputs->low + lrand48() % (inputs->high - inputs->low + 1));
    }
    double start = now_ns();
    run(inputs->out, inputs->fresh, inputs->table);
    return now_ns() - start;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static kernel *load(const char *path, const char *entry)
{
    void *library = dlopen(path, RTLD_NOW);
    kernel *run = library ? (kernel *)dlsym(library, entry) : NULL;
    if (!run) {
        fprintf(stderr, "referee: %s\n", dlerror());
        exit(1);
    }
    return run;
}

int main(int argc, char **argv)
{
    if (argc <= FIRST_LIBRARY) {
        fputs("usage: referee ENTRY COUNT LOW HIGH LIBRARY... < TABLE\n", stderr);
        return 2;
    }
    static struct inputs inputs;
    inputs.count = strtol(argv[2], NULL, 10);
    inputs.low = strtol(argv[3], NULL, 10);
    inputs.high = strtol(argv[4], NULL, 10);
    fread(inputs.table, sizeof *inputs.table, MOST_ELEMENTS, stdin);
    int count = argc - FIRST_LIBRARY;
    struct build *builds = calloc(count, sizeof *builds);
    for (int i = 0; i < count; i++) {
        builds[i].run = load(argv[FIRST_LIBRARY + i], argv[1]);
    }
    for (int first = 0; first < CALLS; first += CALLS_A_TURN) {
        for (int i = 0; i < count; i++) {
            for (int call = first; call < first + CALLS_A_TURN; call++) {
                builds[i].times[call] = time_call(builds[i].run, &inputs);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        qsort(builds[i].times, CALLS, sizeof(double), compare_times);
        printf("%.0f\n", builds[i].times[CALLS / 2]);
    }
    free(builds);
    return 0;
}
