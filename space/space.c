// Reads a space from a spec.
#include "space/knobs/cache.h"
#include "space/layout.h"

static void add_to_scope(struct space *space, const struct variable *variable)
{
    *ARRAY_PUSH(space->scope.variables, space->scope.count) = variable;
}

const struct variable *space_constant(struct space *space, const char *name, int64_t number)
{
    struct value value = value_integer(number);
    struct variable constant = {
        .name = arena_text(&space->arena, name, strlen(name)),
        .count = 1,
        .values = arena_copy(&space->arena, &value, sizeof value),
    };
    return arena_copy(&space->arena, &constant, sizeof constant);
}

static void add_shape(struct space *space, const struct shape *shape)
{
    for (size_t i = 0; shape && i < shape->count; i++) {
        const struct shape_variable *size = &shape->variables[i];
        add_to_scope(space, space_constant(space, size->name, size->value));
    }
}

static bool check_name(const struct json *knob, const struct shape *shape, struct error *err)
{
    if (!*knob->key || text_has_control(knob->key)) {
        return json_error(knob->parent, err, "a name is empty, or holds a control character");
    }
    return !shape || !shape_get(shape, knob->key) ||
           json_error(knob, err, "the shape has a variable of the same name");
}

static int compare_names(const void *a, const void *b, void *context)
{
    const struct knob *knobs = context;
    return strcmp(knobs[*(const uint32_t *)a].variable.name,
                  knobs[*(const uint32_t *)b].variable.name);
}

static void index_knobs(struct space *space)
{
    space->by_name = arena_take(&space->arena, space->knob_count * sizeof *space->by_name);
    for (size_t i = 0; i < space->knob_count; i++) {
        space->knobs[i].variable.index = space->by_name[i] = i;
        add_to_scope(space, &space->knobs[i].variable);
        for (uint32_t j = 0; j < space->knobs[i].feature_count; j++) {
            struct feature *feature = ARRAY_PUSH(space->features, space->feature_count);
            *feature = space->knobs[i].features[j];
            feature->knob = i;
        }
    }
    qsort_r(space->by_name, space->knob_count, sizeof *space->by_name, compare_names, space->knobs);
}

bool space_count_held(struct space *space, const struct arena *arena, const struct json *source,
                      struct error *err)
{
    space->held_bytes += arena->total;
    return space->held_bytes >> 20 < SPACE_MAX_HELD_MIB ||
           json_error(source, err, "the space's lists come to over the limit of %d MiB",
                      SPACE_MAX_HELD_MIB);
}

static bool read_knobs(struct space *space, struct knob_cache *cache, const struct json *knobs,
                       const struct shape *shape, struct error *err)
{
    if (!json_expect_object(knobs, NULL, err)) {
        return false;
    }
    size_t count = cJSON_GetArraySize(knobs->item);
    if (count > SPACE_MAX_KNOBS) {
        return json_error(knobs, err, "over the limit of %d knobs", SPACE_MAX_KNOBS);
    }
    space->knobs = xcalloc(count + 1, sizeof *space->knobs);
    JSON_EACH(source, knobs) {
        struct knob *knob = &space->knobs[space->knob_count++];
        if (!check_name(&source, shape, err) ||
            !knob_cache_read(cache, knob, &source, &space->scope, err) ||
            !space_count_held(space, &knob->arena, &source, err)) {
            return false;
        }
    }
    space->macro_count = space->knob_count;
    index_knobs(space);
    return true;
}

static bool read_default(struct space *space, const struct json *defaults, struct error *err)
{
    space->stated = arena_take(&space->arena, space_config_size(space));
    memset(space->stated, 0xff, space_config_size(space));
    if (!json_expect_object(defaults, NULL, err)) {
        return false;
    }
    JSON_EACH(member, defaults) {
        const struct knob *knob = space_require_knob(space, member.key, err);
        if (!knob) {
            json_locate(defaults, err);
            return false;
        }
        struct value value = value_from_json(member.item, &space->arena);
        space->stated[knob->variable.index] = knob_nearest(knob, value);
    }
    return true;
}

struct space *space_new_shared(struct knob_cache *cache, const struct json *spec,
                               const struct shape *shape, const struct shape *others,
                               size_t other_count, struct error *err)
{
    struct json knobs = json_member(spec, "knobs");
    struct json constraints = json_member(spec, "constraints");
    struct json defaults = json_member(spec, "default");
    struct space *space = xcalloc(1, sizeof *space);
    add_shape(space, shape);
    if (!read_knobs(space, cache, &knobs, shape, err) ||
        !space_read_constraints(space, &constraints, shape, others, other_count, err) ||
        !space_read_conditions(space, &knobs, err) || !read_default(space, &defaults, err)) {
        space_free(space);
        return NULL;
    }
    return space;
}

struct space *space_new_from(struct knob_cache *cache, const struct json *spec,
                             const struct shape *shape, struct error *err)
{
    return space_new_shared(cache, spec, shape, NULL, 0, err);
}

struct space *space_new(const struct json *spec, const struct shape *shape, struct error *err)
{
    return space_new_from(NULL, spec, shape, err);
}

void space_free(struct space *space)
{
    if (!space) {
        return;
    }
    for (size_t i = 0; i < space->constraint_count; i++) {
        expr_free(space->rules[i].expr);
    }
    for (size_t i = 0; i < space->knob_count; i++) {
        knob_clear(&space->knobs[i]);
    }
    map_clear(&space->listed_set, NULL);
    arena_clear(&space->arena);
    free(space->scope.variables);
    free(space->knobs);
    free(space->conditional);
    free(space->rules);
    free(space->features);
    free(space);
}

void space_limit_macros(struct space *space, size_t count)
{
    space->macro_count = count;
}

void space_restrict(struct space *space, const uint32_t *configs, size_t count)
{
    size_t size = space_config_size(space);
    space->restricted = true;
    space->listed = arena_take(&space->arena, count * size);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *config = configs + i * space->knob_count;
        bool added;
        map_put(&space->listed_set, config, size, &added);
        if (added) {
            memcpy(space->listed + space->listed_count++ * space->knob_count, config, size);
        }
    }
}
