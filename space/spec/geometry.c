#include "space/spec/geometry.h"

#include <inttypes.h>

#include "space/spec/launches.h"

static const int64_t most_threads = INT64_C(1) << 40;

struct formulas {
    struct formula *items[LAUNCH_AXES];
    size_t count;
};

struct sizes {
    struct formulas global;
    struct formulas local;
};

struct geometry {
    const struct spec_launches *launches;
    struct sizes *sizes; // One for each of them.
    size_t count;
};

struct reading {
    const struct space *space;
    struct geometry *geometry;
    struct error *err;
};

static bool read_formulas(const struct reading *reading, const struct json *sizes,
                          struct formulas *out)
{
    JSON_EACH(size, sizes) {
        if (!(out->items[out->count++] = formula_new(reading->space, &size, reading->err))) {
            return false;
        }
    }
    return true;
}

static bool read_sizes(void *context, const struct launch_keys *keys)
{
    const struct reading *reading = context;
    struct sizes *sizes = ARRAY_PUSH(reading->geometry->sizes, reading->geometry->count);
    return read_formulas(reading, &keys->global, &sizes->global) &&
           read_formulas(reading, &keys->local, &sizes->local);
}

struct geometry *geometry_new(const struct spec *spec, const struct space *space, bool of_reference,
                              struct error *err)
{
    struct json root = json_root(spec->document);
    struct geometry *geometry = xcalloc(1, sizeof *geometry);
    geometry->launches = of_reference ? &spec->reference_launches : &spec->launches;
    if (geometry->launches->count > 0 &&
        !launches_each(&root, of_reference, read_sizes, &(struct reading){space, geometry, err})) {
        geometry_free(geometry);
        return NULL;
    }
    return geometry;
}

void geometry_free(struct geometry *geometry)
{
    if (!geometry) {
        return;
    }
    for (size_t i = 0; i < geometry->count; i++) {
        for (size_t axis = 0; axis < LAUNCH_AXES; axis++) {
            formula_free(geometry->sizes[i].global.items[axis]);
            formula_free(geometry->sizes[i].local.items[axis]);
        }
    }
    free(geometry->sizes);
    free(geometry);
}

// An axis that the list lacks has one thread.
static bool evaluate_size(const struct formulas *formulas, const char *key, size_t axis,
                          const uint32_t *config, int64_t *out, struct error *err)
{
    *out = 1;
    bool ok =
        axis >= formulas->count || (formula_integer(formulas->items[axis], config, out, err) &&
                                    ((*out >= 1 && *out <= most_threads) ||
                                     error_input(err, "this comes to %" PRId64 " threads", *out)));
    return ok || error_wrap(err, "%s[%zu]", key, axis);
}

static bool evaluate_grid(const struct sizes *sizes, const uint32_t *config, struct grid *out,
                          struct error *err)
{
    for (size_t axis = 0; axis < sizes->global.count || axis < sizes->local.count; axis++) {
        int64_t global;
        int64_t local;
        if (!evaluate_size(&sizes->global, "global", axis, config, &global, err) ||
            !evaluate_size(&sizes->local, "local", axis, config, &local, err)) {
            return false;
        }
        out->groups.sizes[axis] = (global + local - 1) / local;
        out->local.sizes[axis] = local;
        out->groups.count = out->local.count = axis + 1;
    }
    return true;
}

bool geometry_evaluate(const struct geometry *geometry, const uint32_t *config, struct launch *out,
                       struct error *err)
{
    launch_clear_grids(out);
    for (size_t i = 0; i < geometry->count; i++) {
        const struct spec_launch *launch = &geometry->launches->items[i];
        struct grid *grid = ARRAY_PUSH(out->grids, out->grid_count);
        grid->args = xmemdup(launch->args, launch->arg_count * sizeof *launch->args);
        grid->arg_count = launch->arg_count;
        if (!evaluate_grid(&geometry->sizes[i], config, grid, err)) {
            launch_clear_grids(out);
            return geometry->count > 1 && error_wrap(err, "launches[%zu]", i);
        }
    }
    return true;
}
