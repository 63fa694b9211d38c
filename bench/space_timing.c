// usage: bench-space_timing SPEC
// Times reading a spec and listing its whole space into memory, and then samples and moves in it.
// Prints the count, the median seconds to build, and the nanoseconds a sample and a move.
#include <stdio.h>

#include "base/clock.h"
#include "base/outcome.h"
#include "schema/formats/spec_file.h"
#include "space/walk.h"

enum {
    REPEATS = 5,
    STEPS = 100000,
};

static size_t list_all(const struct space *space, struct walker *walker)
{
    size_t width = space_knob_count(space);
    size_t count = (size_t)walker_count(walker, EFFORT_MUCH).count;
    uint32_t *configs = xcalloc(count + 1, space_config_size(space));
    for (count = 0; walker_next(walker, configs + count * width);) {
        count++;
    }
    free(configs);
    return count;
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

int main(int argc, char **argv)
{
    double seconds[REPEATS];
    for (int repeat = 0; argc == 2 && repeat < REPEATS; repeat++) {
        struct error err;
        uint64_t start = clock_now_ns();
        struct spec *spec = spec_load(argv[1], &err);
        struct space *space = spec ? spec_space(spec, &spec->shapes[0].shape, &err) : NULL;
        if (!space) {
            fprintf(stderr, "%s\n", err.message);
            return ERROR_INPUT;
        }
        struct walker *walker = walker_new(space);
        size_t count = list_all(space, walker);
        seconds[repeat] = (double)(clock_now_ns() - start) / 1e9;
        if (repeat == REPEATS - 1) {
            printf("%zu %g", count, quantile(seconds, REPEATS, 0.5));
            print_step_times(space, walker);
        }
        walker_free(walker);
        space_free(space);
        spec_free(spec);
    }
    return argc == 2 ? 0 : ERROR_INPUT;
}
