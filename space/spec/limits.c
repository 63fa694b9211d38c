// A spec's space on a device: its limits become constants, and constraints on the launch.
#include "space/expr/expr.h"
#include "space/spec/launches.h"
#include "space/spec/schedule.h"

static bool names_a_limit(const cJSON *constraint)
{
    for (size_t i = 0; i < DEVICE_LIMIT_COUNT; i++) {
        if (expr_mentions(cJSON_GetStringValue(constraint), device_limit_names[i])) {
            return true;
        }
    }
    return false;
}

// With no device, one that names a limit holds. It keeps its place, for the numbers in messages.
static void add_own(cJSON *constraints, const cJSON *constraint, const struct device *device)
{
    bool is_moot = !device && names_a_limit(constraint);
    cJSON_AddItemToArray(constraints,
                         is_moot ? cJSON_CreateString("True") : cJSON_Duplicate(constraint, true));
}

static void add_term(struct text *out, const char *joint, const cJSON *formula)
{
    text_format(out, "%s(%s)", out->length ? joint : "",
                cJSON_IsString(formula) ? formula->valuestring
                                        : number_text(formula->valuedouble).text);
}

// Clears `amount`.
static void add_bound(cJSON *constraints, struct text *amount, enum device_limit limit)
{
    if (amount->length) {
        text_format(amount, " <= %s", device_limit_names[limit]);
        cJSON_AddItemToArray(constraints, cJSON_CreateString(amount->data));
    }
    text_clear(amount);
}

struct bounding {
    const struct spec *spec;
    const struct spec_launch *launch; // The next.
    cJSON *constraints;
};

static bool add_launch_bounds(void *context, const struct launch_keys *keys)
{
    struct bounding *bounding = context;
    const struct spec_launch *launch = bounding->launch++;
    struct text threads = {0};
    JSON_EACH(size, &keys->local) {
        struct text along = {0};
        add_term(&along, "", size.item);
        add_bound(bounding->constraints, &along, DEVICE_MAX_X + size.index);
        add_term(&threads, " * ", size.item);
    }
    add_bound(bounding->constraints, &threads, DEVICE_MAX_THREADS);

    struct text bytes = {0};
    for (size_t i = 0; i < launch->arg_count; i++) {
        const struct spec_arg *arg = &bounding->spec->args[launch->args[i]];
        if (arg->memory == MEMORY_LOCAL) {
            text_format(&bytes, "%s(%s) * %zu", bytes.length ? " + " : "", arg->amount,
                        arg->layout.size);
        }
    }
    add_bound(bounding->constraints, &bytes, DEVICE_LOCAL_MEMORY);
    return true;
}

// The keys that make a space, which borrow from the spec.
static cJSON *space_document(const struct spec *spec, const struct device *device)
{
    struct json root = json_root(spec->document);
    struct json own = json_member(&root, "constraints");
    cJSON *document = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(document, "knobs", (cJSON *)json_member(&root, "knobs").item);
    cJSON_AddItemReferenceToObject(document, "default",
                                   (cJSON *)json_member(&root, "default").item);
    cJSON *constraints = cJSON_AddArrayToObject(document, "constraints");
    if (cJSON_IsArray(own.item)) {
        JSON_EACH(constraint, &own) {
            add_own(constraints, constraint.item, device);
        }
    } else if (own.item) {
        add_own(constraints, own.item, device);
    }
    if (device) {
        launches_each(&root, false, add_launch_bounds,
                      &(struct bounding){spec, spec->launches.items, constraints});
    }
    return document;
}

struct space *spec_space_from(const struct spec *spec, struct knob_cache *cache,
                              const struct shape *shape, const struct device *device,
                              struct error *err)
{
    device = spec_backend(spec)->is_gpu && device && device->limit_count ? device : NULL;
    cJSON *document = spec->is_derived             ? schedule_space_document(spec, shape)
                      : spec_backend(spec)->is_gpu ? space_document(spec, device)
                                                   : NULL;
    struct json root = json_root(document ? document : spec->document);
    struct shape constants = shape_copy(shape);
    for (size_t i = 0; device && i < device->limit_count; i++) {
        shape_set(&constants, device_limit_names[i], device->limits[i]);
    }
    size_t shared_count = spec_shares_winner_with(spec, shape) ? spec->shape_count : 0;
    struct shape *shared = xcalloc(shared_count + 1, sizeof *shared);
    for (size_t i = 0; i < shared_count; i++) {
        shared[i] = spec->shapes[i].shape;
    }
    struct space *space = space_new_shared(cache, &root, &constants, shared, shared_count, err);
    free(shared);
    if (!space) {
        error_prefix(err, "%s", spec->path);
    } else if (spec->is_derived) {
        space_limit_macros(space, schedule_own_knob_count(spec));
    }
    shape_clear(&constants);
    cJSON_Delete(document);
    return space;
}

struct space *spec_space_on(const struct spec *spec, const struct shape *shape,
                            const struct device *device, struct error *err)
{
    return spec_space_from(spec, NULL, shape, device, err);
}

struct space *spec_space(const struct spec *spec, const struct shape *shape, struct error *err)
{
    return spec_space_on(spec, shape, NULL, err);
}
