#include "space/spec/shared_winner.h"

#include "space/expr/expr.h"
#include "space/spec/values.h"

enum {
    MOST_SHARED_SHAPES = 128 // One order holds the work on all of them.
};

bool spec_shapes_differ_in(const struct spec *spec, const char *variable)
{
    const int64_t *first = shape_get(&spec->shapes[0].shape, variable);
    for (size_t i = 1; spec->shares_winner && first && i < spec->shape_count; i++) {
        if (*shape_get(&spec->shapes[i].shape, variable) != *first) {
            return true;
        }
    }
    return false;
}

bool spec_shares_winner_with(const struct spec *spec, const struct shape *shape)
{
    for (size_t i = 0; spec->shares_winner && i < spec->shape_count; i++) {
        if (shape_equal(&spec->shapes[i].shape, shape)) {
            return true;
        }
    }
    return false;
}

static bool knobs_depend_on(const struct json *root, const char *variable)
{
    struct json knobs = json_member(root, "knobs");
    bool found = space_values_depend_on(root, variable);
    JSON_EACH(knob, &knobs) {
        found |= expr_mentions(cJSON_GetStringValue(json_member(&knob, "when").item), variable);
    }
    return found;
}

static bool limits_mention(const struct json *root, const char *variable)
{
    struct json limits = json_member(root, "limits");
    bool found = expr_mentions(cJSON_GetStringValue(limits.item), variable);
    JSON_EACH(limit, &limits) {
        found |= expr_mentions(cJSON_GetStringValue(limit.item), variable);
    }
    return found;
}

bool shared_winner_read(struct spec *spec, const struct json *root, struct error *err)
{
    static const char *const modes[] = {"each", "shared", NULL};
    const struct json key = json_member(root, "winner");
    size_t mode = 0;
    if (!value_choice(root, "winner", modes, &mode, err)) {
        return false;
    }
    spec->shares_winner = mode == 1 && spec->shape_count > 1;
    if (spec->shares_winner && spec->shape_count > MOST_SHARED_SHAPES) {
        return json_error(&key, err, "at most %d shapes can share one, and there are %zu",
                          MOST_SHARED_SHAPES, spec->shape_count);
    }
    const struct shape *first = &spec->shapes[0].shape;
    for (size_t i = 0; i < first->count; i++) {
        const char *name = first->variables[i].name;
        if (spec_shapes_differ_in(spec, name) && limits_mention(root, name)) {
            return json_error(&key, err,
                              "the shapes differ in %s, so a limit on them all cannot name it: "
                              "limit a ratio that the check or the command reports",
                              name);
        }
        if (spec_shapes_differ_in(spec, name) && knobs_depend_on(root, name)) {
            return json_error(&key, err,
                              "the shapes differ in %s, so a knob that depends on it has no value "
                              "to share: list the knob's values, and name %s in \"constraints\"",
                              name, name);
        }
    }
    return true;
}

cJSON *shared_winner_shapes(const struct spec *spec)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < spec->shape_count; i++) {
        char *json = shape_json(&spec->shapes[i].shape);
        cJSON *shape = cJSON_Parse(json);
        cJSON_AddNumberToObject(shape, "weight", spec->shapes[i].weight);
        cJSON_AddItemToArray(list, shape);
        free(json);
    }
    return list;
}
