#include "cli/dispatch/probes.h"

enum {
    MOST_STEPS = 1024,
    MOST_OTHER_SHAPES = 3,
};

// Each variable takes another of a row's primes, so that no two are alike.
static const int64_t small_goals[][4] = {
    {1, 1, 1, 1}, {3, 5, 7, 2}, {19, 13, 11, 17}, {67, 71, 37, 41}};

struct prober {
    const struct library *library;
    const struct strings *open;
    const struct shape *home;
    char *config;
    struct strings *out;
};

int64_t probes_floor(const struct library *library, const char *variable)
{
    int64_t least = 1;
    for (size_t i = 0; i < library->shape_count; i++) {
        int64_t value = *shape_get(&library->shapes[i].shape, variable);
        least = value < least ? value : least;
    }
    return least;
}

// True if the configuration is valid on the shape, and the spec's args can be made for it.
static bool admits(const struct prober *prober, const struct shape *shape)
{
    const struct library *library = prober->library;
    struct error ignored;
    struct problem *problem =
        problem_new(library->spec, &library->kernel->manifest, shape, &ignored);
    uint32_t *config = problem ? space_config_new(problem->space) : NULL;
    bool admitted = problem && space_allows_json(problem->space, prober->config, config);
    free(config);
    problem_free(problem);
    return admitted;
}

// Moves `count` variables together, from `goal` by `step` until the shape is admitted. If it never
// is, leaves them alone.
static bool settle(const struct prober *prober, struct shape *shape, char *const *names,
                   size_t count, int64_t goal, int64_t step)
{
    struct shape moved = shape_copy(shape);
    bool found = false;
    for (int64_t i = 0; !found && i < MOST_STEPS && goal + i * step >= 1; i++) {
        for (size_t j = 0; j < count; j++) {
            shape_set(&moved, names[j], goal + i * step);
        }
        found = admits(prober, &moved);
    }
    shape_clear(found ? shape : &moved);
    *shape = found ? moved : *shape;
    return found;
}

static void offer(const struct prober *prober, const struct shape *shape)
{
    char *text = shape_text(shape);
    if (!shape_equal(shape, prober->home) && !strings_contain(prober->out, text)) {
        strings_add(prober->out, text);
    }
    free(text);
}

// Moves `count` of the open variables towards their goals: one by one or, as "m == n" needs,
// together.
static void probe(const struct prober *prober, size_t first, size_t count, const int64_t *goals,
                  int64_t step)
{
    char *const *names = prober->open->items;
    struct shape shape = shape_copy(prober->home);
    for (size_t i = first; i < first + count; i++) {
        settle(prober, &shape, &names[i], 1, goals[i], step);
    }
    if (prober->open->count > 1 && shape_equal(&shape, prober->home)) {
        settle(prober, &shape, names, prober->open->count, goals[first], step);
    }
    offer(prober, &shape);
    shape_clear(&shape);
}

static void aim_near_home(const struct prober *prober, int64_t factor, int64_t offset,
                          int64_t *goals)
{
    for (size_t i = 0; i < prober->open->count; i++) {
        goals[i] = factor * *shape_get(prober->home, prober->open->items[i]) + offset;
    }
}

static void offer_other_shapes(const struct prober *prober, const struct variant *variant)
{
    const struct library *library = prober->library;
    char *identity = variant_identity(library, variant->shapes[0], prober->config);
    size_t offered = 0;
    for (size_t i = 0, own = 0; i < library->shape_count && offered < MOST_OTHER_SHAPES; i++) {
        char *other = variant_identity(library, i, prober->config);
        if (own < variant->shape_count && variant->shapes[own] == i) {
            own++;
        } else if (strcmp(identity, other) == 0 && admits(prober, &library->shapes[i].shape)) {
            offer(prober, &library->shapes[i].shape);
            offered++;
        }
        free(other);
    }
    free(identity);
}

void probes_choose(const struct library *library, const struct variant *variant,
                   struct strings *out)
{
    const struct problem *problem = variant->problem;
    struct prober prober = {library, &library->interface.open, &problem->shape,
                            space_config_json(problem->space, variant->config), out};
    size_t count = prober.open->count;
    int64_t *goals = xcalloc(count, sizeof *goals);
    for (size_t row = 0; row < COUNT_OF(small_goals); row++) {
        for (size_t i = 0; i < count; i++) {
            goals[i] = small_goals[row][i % COUNT_OF(small_goals[row])];
        }
        probe(&prober, 0, count, goals, 1);
    }
    for (int64_t step = -1; step <= 1; step += 2) {
        aim_near_home(&prober, 1, step, goals);
        probe(&prober, 0, count, goals, step);
    }
    aim_near_home(&prober, 2, 3, goals);
    for (size_t i = 0; i < count; i++) {
        probe(&prober, i, 1, goals, 1);
    }
    offer_other_shapes(&prober, variant);
    free(goals);
    free(prober.config);
}
