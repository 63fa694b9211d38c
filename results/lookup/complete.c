// Works out which shape is meant by one that names only some variables, or none.
#include "results/lookup/explain.h"

static bool check_variables(const struct lookup *lookup, const struct shape *shape,
                            const struct shape *known, struct error *err)
{
    for (size_t i = 0; i < shape->count; i++) {
        if (!shape_get(known, shape->variables[i].name)) {
            char *example = shape_text(known);
            error_set(err, ERROR_INPUT, "%s has no shape variable '%s'; its shapes look like '%s'",
                      lookup->kernel, shape->variables[i].name, example);
            free(example);
            return false;
        }
    }
    return true;
}

static bool lay_over(const struct lookup *lookup, const struct shape *base, struct shape *shape,
                     struct error *err)
{
    if (!check_variables(lookup, shape, base, err)) {
        return false;
    }
    for (size_t i = 0; shape->count < base->count; i++) {
        if (!shape_get(shape, base->variables[i].name)) {
            shape_set(shape, base->variables[i].name, base->variables[i].value);
        }
    }
    return true;
}

// The tuned shapes that agree with `part`; only itself, if it is one of them.
static void find_fitting(const struct strings *tuned, const struct shape *part, struct strings *out)
{
    char *json = shape_json(part);
    if (part->count > 0 && strings_contain(tuned, json)) {
        strings_add_owned(out, json);
        return;
    }
    free(json);
    for (size_t i = 0; i < tuned->count; i++) {
        struct error ignored;
        struct shape whole = {0};
        if (shape_from_json(&whole, tuned->items[i], &ignored) && shape_includes(&whole, part)) {
            strings_add(out, tuned->items[i]);
        }
        shape_clear(&whole);
    }
}

static bool choose_fitting(const struct lookup *lookup, const struct strings *fitting,
                           struct shape *shape, struct error *err)
{
    const struct spec *spec = lookup->spec;
    char *own = spec && spec->shape_count == 1 ? shape_json(&spec->shapes[0].shape) : NULL;
    bool ok = true;
    if (own && shape->count == 0 && strings_contain(fitting, own)) {
        ok = shape_from_json(shape, own, err);
    } else if (fitting->count == 1) {
        ok = shape_from_json(shape, fitting->items[0], err);
    } else if (fitting->count > 1) {
        ok = error_input(err,
                         "%s has results for several shapes; choose with --shape:", lookup->kernel);
        explain_list_shapes(fitting, err);
    }
    free(own);
    return ok;
}

bool lookup_complete_shape(struct lookup *lookup, struct shape *shape, struct error *err)
{
    const struct shape *base = lookup->spec ? &lookup->spec->shapes[0].shape : NULL;
    if (base && base->count > 0 && shape->count > 0) {
        return lay_over(lookup, base, shape, err);
    }
    struct neighbours *tuned = lookup_shapes(lookup, err);
    if (!tuned) {
        return false;
    }
    if (neighbours_next(tuned, shape, &(struct nearest_shape){0})) {
        return true; // Some tuned shape has just these variables.
    }
    struct strings fitting = {0};
    find_fitting(neighbours_all(tuned), shape, &fitting);
    bool ok = choose_fitting(lookup, &fitting, shape, err);
    strings_clear(&fitting);
    return ok;
}
