#include "space/spec/geometry.h"

#include <inttypes.h>

#include "space/spec/values.h"

static const int64_t most_threads = INT64_C(1) << 40;

struct formulas {
    struct formula *items[LAUNCH_AXES];
    size_t count;
};

struct geometry {
    struct formulas global;
    struct formulas local;
};

static bool check_sizes(const struct json *sizes, struct error *err)
{
    int count = cJSON_GetArraySize(sizes->item);
    if (sizes->item && (!cJSON_IsArray(sizes->item) || count < 1 || count > LAUNCH_AXES)) {
        return json_error(sizes, err, "expected a list of one to three sizes, as in [\"N\", 4]");
    }
    JSON_EACH(size, sizes) {
        if (!value_expect_formula(&size, err)) {
            return false;
        }
    }
    return true;
}

bool geometry_read(struct spec *spec, const struct json *root, struct error *err)
{
    static const char gpus_only[] = "this is for the languages opencl and cuda";
    struct json global = json_member(root, "global");
    struct json local = json_member(root, "local");
    if (spec_backend(spec)->is_gpu) {
        return (!spec_returned(spec) ||
                error_input(err, "args: an OpenCL or CUDA kernel returns nothing")) &&
               value_refuse_keys(root, (const char *[]){"threads", NULL},
                                 "this is for OpenMP: \"global\" and \"local\" size a launch",
                                 err) &&
               check_sizes(&global, err) && check_sizes(&local, err);
    }
    struct json args = json_member(root, "args");
    JSON_EACH(arg, &args) {
        if (!value_refuse_keys(&arg, (const char *[]){"memory", NULL}, gpus_only, err)) {
            return false;
        }
    }
    return value_refuse_keys(root, (const char *[]){"global", "local", NULL}, gpus_only, err);
}

bool geometry_require(const struct spec *spec, struct error *err)
{
    struct json root = json_root(spec->document);
    return !spec_backend(spec)->is_gpu ||
           (json_member(&root, "global").item && json_member(&root, "local").item) ||
           error_input(err, "an OpenCL or CUDA kernel needs \"global\", its threads in all, and "
                            "\"local\", those of one work-group or block: each a list, as in "
                            "[\"N\", \"M\"]");
}

static bool read_formulas(const struct space *space, const struct json *root, const char *key,
                          struct formulas *out, struct error *err)
{
    struct json sizes = json_member(root, key);
    JSON_EACH(size, &sizes) {
        if (!(out->items[out->count++] = formula_new(space, &size, err))) {
            return false;
        }
    }
    return true;
}

struct geometry *geometry_new(const struct space *space, const struct json *root, struct error *err)
{
    struct geometry *geometry = xcalloc(1, sizeof *geometry);
    if (!read_formulas(space, root, "global", &geometry->global, err) ||
        !read_formulas(space, root, "local", &geometry->local, err)) {
        geometry_free(geometry);
        return NULL;
    }
    return geometry;
}

void geometry_free(struct geometry *geometry)
{
    for (size_t axis = 0; geometry && axis < LAUNCH_AXES; axis++) {
        formula_free(geometry->global.items[axis]);
        formula_free(geometry->local.items[axis]);
    }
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

bool geometry_evaluate(const struct geometry *geometry, const uint32_t *config, struct launch *out,
                       struct error *err)
{
    for (size_t axis = 0; axis < geometry->global.count || axis < geometry->local.count; axis++) {
        int64_t global;
        int64_t local;
        if (!evaluate_size(&geometry->global, "global", axis, config, &global, err) ||
            !evaluate_size(&geometry->local, "local", axis, config, &local, err)) {
            return false;
        }
        out->groups.sizes[axis] = (global + local - 1) / local;
        out->local.sizes[axis] = local;
        out->groups.count = out->local.count = axis + 1;
    }
    return true;
}
