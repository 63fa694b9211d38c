// usage: bench-space_timing SPEC
// Prints a space's size, the median seconds to build it and to build and list it into memory, and
// the nanoseconds that a sample and a move take.
#include <stdio.h>

#include "base/clock.h"
#include "results/formats/spec_file.h"
#include "schema/records/outcome.h"
#include "space/walk.h"

enum {
    REPEATS = 21,
    STEPS = 100000,
};

static void list_all(const struct space *space, struct walker *walker, size_t count)
{
    uint32_t *configs = xcalloc(count + 1, space_config_size(space));
    for (uint32_t *next = configs; walker_next(walker, next);) {
        next += space_knob_count(space);
    }
    free(configs);
}

static void print_step_times(const struct space *space, struct walker *walker)
{
    struct rng rng = {0};
    uint32_t *configs[] = {space_config_new(space), space_config_new(space)};
    uint64_t start = clock_now_ns();
    for (int i = 0; i < STEPS; i++) {
        walker_sample(walker, &rng, configs[0]);
    }
    uint64_t middle = clock_now_ns();
    for (int i = 0; i < STEPS; i++) {
        walker_move(walker, &rng, configs[i % 2], configs[!(i % 2)]);
    }
    printf(" %.0f %.0f\n", (double)(middle - start) / STEPS,
           (double)(clock_now_ns() - middle) / STEPS);
    free(configs[0]);
    free(configs[1]);
}

static bool time_space(const struct spec *spec, struct error *err)
{
    double built[REPEATS];
    double listed[REPEATS];
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        uint64_t start = clock_now_ns();
        struct space *space = spec_space(spec, &spec->shapes[0].shape, err);
        if (!space) {
            return false;
        }
        struct walker *walker = walker_new(space);
        double count = walker_count(walker, EFFORT_MUCH).count;
        built[repeat] = (double)(clock_now_ns() - start) / 1e9;
        list_all(space, walker, (size_t)count);
        listed[repeat] = (double)(clock_now_ns() - start) / 1e9;
        if (repeat == REPEATS - 1) {
            printf("%.0f %g %g", count, quantile(built, REPEATS, 0.5),
                   quantile(listed, REPEATS, 0.5));
            print_step_times(space, walker);
        }
        walker_free(walker);
        space_free(space);
    }
    return true;
}

int main(int argc, char **argv)
{
    struct error err = {ERROR_INPUT, "usage: bench-space_timing SPEC"};
    struct spec *spec = argc == 2 ? spec_load(argv[1], &err) : NULL;
    bool ok = spec && time_space(spec, &err);
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
    }
    spec_free(spec);
    return ok ? 0 : (int)err.kind;
}
