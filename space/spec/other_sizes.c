// Chooses the run-time sizes on which a contender is audited.
#include "space/expr/expr.h"
#include "space/spec/audit.h"

enum {
    MOST_STEPS = 1024,
    MOST_ENLARGED = 8, // Variables that get a large size of their own.
    MOST_COSTLY_BYTES =
        4 << 20,              // Or a few times the tuned size's: the server computes their fills.
    MOST_KNOB_WORK = 1 << 14, // Steps times the size, where knobs must be listed at each step.
};

// Each variable takes another of a row's numbers, so that no two are alike.
static const struct {
    enum audit_size_kind kind;
    int64_t goals[4];
} small_rows[] = {
    {AUDIT_SIZE_ESSENTIAL, {67, 71, 37, 41}}, {AUDIT_SIZE_ESSENTIAL, {19, 13, 11, 17}},
    {AUDIT_SIZE_ESSENTIAL, {3, 5, 7, 2}},     {AUDIT_SIZE_ESSENTIAL, {1, 1, 1, 1}},
    {AUDIT_SIZE_ROUND, {38, 22, 26, 34}},     {AUDIT_SIZE_ROUND, {44, 28, 20, 12}},
    {AUDIT_SIZE_ROUND, {40, 24, 56, 72}},     {AUDIT_SIZE_ROUND, {48, 80, 16, 112}},
    {AUDIT_SIZE_ROUND, {96, 32, 160, 32}},    {AUDIT_SIZE_ROUND, {192, 64, 64, 64}},
    {AUDIT_SIZE_ROUND, {8, 4, 2, 16}},        {AUDIT_SIZE_ROUND, {32, 32, 32, 32}},
    {AUDIT_SIZE_ROUND, {19, 19, 19, 19}},
};

struct chooser {
    const struct problem *home;
    const struct spec_manifest *manifest;
    const struct device *device;
    const char *contender;
    const char *default_config;
    bool needs_default;          // A size must suit the default too.
    const struct strings *names; // The variables to move.
    struct knob_cache *cache;
    uint32_t *config;
    struct other_sizes *out;
};

static bool admits(const struct chooser *chooser, const struct shape *shape)
{
    struct space *space = spec_space_from(chooser->home->spec, chooser->cache, shape,
                                          chooser->device, &(struct error){0});
    bool admitted = space && space_allows_json(space, chooser->contender, chooser->config) &&
                    (!chooser->needs_default ||
                     space_allows_json(space, chooser->default_config, chooser->config));
    space_free(space);
    return admitted;
}

// Moves `count` variables together, from `goal` by `step` until the shape is admitted. If it never
// is, leaves them alone.
static void settle(const struct chooser *chooser, struct shape *shape, char *const *names,
                   size_t count, int64_t goal, int64_t step)
{
    struct shape moved = shape_copy(shape);
    bool found = false;
    bool shapes_knobs = false;
    for (size_t j = 0; j < count; j++) {
        shapes_knobs |= !strings_contain(&chooser->manifest->runtime_sizes, names[j]);
    }
    int64_t steps = shapes_knobs ? MOST_KNOB_WORK / (goal + MOST_STEPS / 8) : MOST_STEPS;
    for (int64_t i = 0; !found && i < steps && goal + i * step >= 1; i++) {
        for (size_t j = 0; j < count; j++) {
            shape_set(&moved, names[j], goal + i * step);
        }
        found = admits(chooser, &moved);
    }
    shape_clear(found ? shape : &moved);
    *shape = found ? moved : *shape;
}

static double buffer_bytes(const struct problem *problem)
{
    double bytes = 0;
    for (size_t i = 0; i < problem->workload.arg_count; i++) {
        const struct workload_arg *arg = &problem->workload.args[i];
        bytes += (double)arg->count * (double)element_infos[arg->type].size;
    }
    return bytes;
}

static void offer(const struct chooser *chooser, const struct shape *shape,
                  enum audit_size_kind kind)
{
    struct other_sizes *out = chooser->out;
    bool is_new = !shape_equal(shape, &chooser->home->shape);
    for (size_t i = 0; i < out->count; i++) {
        is_new = is_new && !shape_equal(shape, &out->items[i].problem->shape);
    }
    struct problem *problem = is_new ? problem_new_on(chooser->home->spec, chooser->manifest, shape,
                                                      chooser->device, &(struct error){0})
                                     : NULL;
    if (problem && kind == AUDIT_SIZE_COSTLY &&
        buffer_bytes(problem) > MOST_COSTLY_BYTES + 16 * buffer_bytes(chooser->home)) {
        problem_free(problem);
    } else if (problem) {
        *ARRAY_PUSH(out->items, out->count) = (struct other_size){
            problem, kind,
            space_allows_json(problem->space, chooser->default_config, chooser->config)};
    }
}

// Moves the variables towards their goals: one by one or, as "m == n" needs, together.
static void aim(const struct chooser *chooser, const int64_t *goals, size_t leader, int64_t step,
                enum audit_size_kind kind)
{
    const struct strings *names = chooser->names;
    struct shape shape = shape_copy(&chooser->home->shape);
    for (size_t i = 0; i < names->count; i++) {
        settle(chooser, &shape, &names->items[i], 1, goals[i], step);
    }
    if (names->count > 1 && shape_equal(&shape, &chooser->home->shape)) {
        settle(chooser, &shape, names->items, names->count, goals[leader], step);
    }
    offer(chooser, &shape, kind);
    shape_clear(&shape);
}

static int64_t tuned_value(const struct chooser *chooser, size_t variable)
{
    const int64_t LARGEST = INT64_MAX / 16;
    int64_t value = *shape_get(&chooser->home->shape, chooser->names->items[variable]);
    return value < 1 ? 1 : value < LARGEST ? value : LARGEST;
}

static void set_small_goals(size_t row, int64_t *goals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        goals[i] = small_rows[row].goals[i % COUNT_OF(small_rows[row].goals)];
    }
}

// One variable at a time is large, so that a product of sizes costs little.
static void aim_large(const struct chooser *chooser, int64_t factor, enum audit_size_kind kind,
                      int64_t *goals)
{
    size_t count = chooser->names->count;
    for (size_t i = 0; i < count && i < MOST_ENLARGED; i++) {
        set_small_goals(1, goals, count);
        goals[i] = factor * tuned_value(chooser, i) + 3;
        aim(chooser, goals, i, 1, kind);
    }
}

static bool sizes_a_buffer(const struct chooser *chooser, size_t variable)
{
    const struct spec *spec = chooser->home->spec;
    bool found = false;
    for (const struct spec_arg *arg = spec->args; arg < spec->args + spec->arg_count; arg++) {
        found |=
            arg->role != ARG_SCALAR && expr_mentions(arg->amount, chooser->names->items[variable]);
    }
    return found;
}

// The step on the way tells the worker whether the last is affordable, which it judges by the
// buffers.
static void aim_beyond_16_bits(const struct chooser *chooser, int64_t *goals)
{
    static const int64_t steps[] = {8209, 70001};
    size_t count = chooser->names->count;
    for (size_t i = 0; i < count && i < MOST_ENLARGED; i++) {
        set_small_goals(2, goals, count);
        for (size_t step = 0; sizes_a_buffer(chooser, i) && step < COUNT_OF(steps); step++) {
            goals[i] = steps[step];
            if (goals[i] > 8 * tuned_value(chooser, i) + 3) {
                aim(chooser, goals, i, 1, AUDIT_SIZE_COSTLY);
            }
        }
    }
}

static void aim_everywhere(const struct chooser *chooser)
{
    size_t count = chooser->names->count;
    if (count == 0) {
        return;
    }
    int64_t *goals = xcalloc(count, sizeof *goals);
    for (size_t row = 0; row < COUNT_OF(small_rows); row++) {
        set_small_goals(row, goals, count);
        aim(chooser, goals, 0, 1, small_rows[row].kind);
    }
    aim_large(chooser, 2, AUDIT_SIZE_ESSENTIAL, goals);
    for (int64_t step = -1; step <= 1; step += 2) {
        for (size_t i = 0; i < count; i++) {
            goals[i] = tuned_value(chooser, i) + step * (1 + 2 * (int64_t)i);
        }
        aim(chooser, goals, 0, step, AUDIT_SIZE_COSTLY);
    }
    aim_large(chooser, 8, AUDIT_SIZE_COSTLY, goals);
    aim_beyond_16_bits(chooser, goals);
    free(goals);
}

struct other_sizes other_sizes_choose(const struct problem *problem,
                                      const struct spec_manifest *manifest,
                                      const struct device *device, const char *contender,
                                      const char *default_config)
{
    struct other_sizes sizes = {0};
    if (manifest->audited_sizes.count == 0 || problem->spec->samples) { // Samples have one size.
        return sizes;
    }
    // With complete constraints, a library gives the winner sizes that the default does not take.
    const struct spec *spec = problem->spec;
    struct chooser chooser = {
        problem,
        manifest,
        device,
        contender,
        default_config,
        .needs_default = !spec->constraints_complete,
        .cache = knob_cache_new(),
        .config = space_config_new(problem->space),
        .out = &sizes,
    };
    chooser.names = &manifest->runtime_sizes;
    aim_everywhere(&chooser);
    sizes.runtime_count = sizes.count;
    if (manifest->audited_sizes.count > manifest->runtime_sizes.count) {
        chooser.names = &manifest->audited_sizes;
        aim_everywhere(&chooser);
    }
    free(chooser.config);
    knob_cache_free(chooser.cache);
    return sizes;
}

void other_sizes_clear(struct other_sizes *sizes)
{
    for (size_t i = 0; i < sizes->count; i++) {
        problem_free(sizes->items[i].problem);
    }
    free(sizes->items);
    *sizes = (struct other_sizes){0};
}
