#include "space/spec/shapes.h"

#include "base/file.h"
#include "space/spec/shared_winner.h"

enum {
    MOST_SHAPES = 10000,
    MOST_VARIABLES = 256,
    STORED_SHAPES = 2,
};

// Fails, with the near match, unless `known` has each variable of `shape`.
static bool check_variables(const struct shape *shape, const struct shape *known, const char *fault,
                            struct error *err)
{
    for (size_t i = 0; i < shape->count; i++) {
        struct suggestion suggestion = {.typed = shape->variables[i].name};
        if (shape_get(known, suggestion.typed)) {
            continue;
        }
        for (size_t j = 0; j < known->count; j++) {
            suggestion_offer(&suggestion, known->variables[j].name);
        }
        suggestion_offer(&suggestion, "weight");
        return error_input(err, "%s '%s'%s", fault, suggestion.typed,
                           suggestion_text(&suggestion).text);
    }
    return true;
}

static bool check_addition(const struct shape_list *list, const struct shape *shape, double weight,
                           struct error *err)
{
    if (weight < 0 || weight > 1e100) {
        return error_input(err, "a weight is from 0 to 1e100, not %g", weight);
    }
    if (list->count == MOST_SHAPES) {
        return error_input(err, "more than the limit of %d shapes", MOST_SHAPES);
    }
    const struct shape *first = list->count ? &list->items[0].shape : shape;
    const struct shape *declared = list->base->count ? list->base : shape;
    return check_variables(shape, declared, "\"shape\" has no variable", err) &&
           check_variables(shape, first, "the first shape has no variable", err) &&
           check_variables(first, shape, "this shape lacks the variable", err);
}

bool shape_list_add(struct shape_list *list, struct shape *shape, double weight, struct error *err)
{
    bool ok = check_addition(list, shape, weight, err);
    if (ok && weight > 0) {
        bool added;
        char *text = shape_text(shape);
        union map_value *place = map_put(&list->places, text, strlen(text), &added);
        free(text);
        if (added) {
            place->number = list->count;
            ARRAY_PUSH(list->items, list->count)->shape = shape_copy(shape);
        }
        list->items[place->number].weight += weight;
    }
    shape_clear(shape);
    return ok;
}

static bool read_variables(struct shape *shape, const struct json *object, struct error *err)
{
    if (cJSON_GetArraySize(object->item) > MOST_VARIABLES) {
        return json_error(object, err, "more than the limit of %d variables", MOST_VARIABLES);
    }
    return shape_read(shape, object, err);
}

static bool read_listed(struct shape_list *list, const struct json *object, struct error *err)
{
    struct json weight_value = json_member(object, "weight");
    double weight = 1;
    if (!json_expect_object(object, NULL, err) || !json_get_number(&weight_value, &weight, err)) {
        return false;
    }
    cJSON *variables = cJSON_Duplicate(object->item, true);
    cJSON_DeleteItemFromObjectCaseSensitive(variables, "weight");
    struct json unweighted = *object;
    unweighted.item = variables;
    struct shape shape = shape_copy(list->base);
    bool ok = read_variables(&shape, &unweighted, err) &&
              json_located(shape_list_add(list, &shape, weight, err), object, err);
    shape_clear(&shape);
    cJSON_Delete(variables);
    return ok;
}

static bool read_several(struct spec *spec, struct shape_list *list, const struct json *shapes,
                         struct error *err)
{
    bool ok = true;
    if (cJSON_IsString(shapes->item)) {
        spec->shapes_file = xstrdup(shapes->item->valuestring);
        char *path = path_join(spec->folder, spec->shapes_file);
        ok = shape_list_read_csv(list, path, err) || error_wrap(err, "shapes");
        free(path);
    } else if (cJSON_IsArray(shapes->item)) {
        JSON_EACH(object, shapes) {
            ok = ok && read_listed(list, &object, err);
        }
    } else {
        return json_error(shapes, err, "expected a list of shapes, or the name of a CSV file");
    }
    return ok &&
           (list->count || json_error(shapes, err, "there is no shape with a weight above 0"));
}

// Stores keep the document, and read it where the file is not.
static void forget_shapes_file(struct spec *spec)
{
    char *first = shape_json(&spec->shapes[0].shape);
    cJSON_DeleteItemFromObjectCaseSensitive(spec->document, "shapes");
    cJSON_DeleteItemFromObjectCaseSensitive(spec->document, "shape");
    cJSON_AddItemToObject(spec->document, "shape", cJSON_Parse(first));
    free(first);
}

// Each task stores the document. Its readers need only the first shape, and whether there are more.
static void shorten_shapes(struct spec *spec)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < STORED_SHAPES; i++) {
        char *shape = shape_json(&spec->shapes[i].shape);
        cJSON_AddItemToArray(list, cJSON_Parse(shape));
        free(shape);
    }
    cJSON_ReplaceItemInObjectCaseSensitive(spec->document, "shapes", list);
}

bool shapes_read(struct spec *spec, const struct json *root, struct error *err)
{
    struct json one = json_member(root, "shape");
    struct json several = json_member(root, "shapes");
    struct shape base = {0};
    struct shape_list list = {.base = &base};
    bool ok =
        read_variables(&base, &one, err) && (several.item ? read_several(spec, &list, &several, err)
                                                          : shape_list_add(&list, &base, 1, err));
    spec->shapes = list.items;
    spec->shape_count = list.count;
    ok = ok && shared_winner_read(spec, root, err);
    if (ok && spec->shares_winner) { // Lookups by name need them all.
        cJSON_ReplaceItemInObjectCaseSensitive(spec->document, "shapes",
                                               shared_winner_shapes(spec));
    } else if (ok && spec->shapes_file) {
        forget_shapes_file(spec);
    } else if (ok && spec->shape_count > STORED_SHAPES) {
        shorten_shapes(spec);
    }
    map_clear(&list.places, NULL);
    shape_clear(&base);
    return ok;
}

static bool choose_shape(const struct spec *spec, const char *text, struct shape_list *list,
                         struct error *err)
{
    const struct shape *first = list->base;
    struct shape shape = shape_copy(first);
    bool ok = shape_parse(&shape, text, err);
    if (ok && !check_variables(&shape, first, "the spec has no shape variable", err)) {
        char *own = shape_text(first);
        error_append(err, first->count ? " (its shape is %s)" : " (add a \"shape\" to it)%s", own);
        ok = error_wrap(err, "%s: --shape %s", spec->path, text);
        free(own);
    }
    ok = ok && shape_list_add(list, &shape, 1, err);
    shape_clear(&shape);
    return ok;
}

bool spec_choose_shapes(const struct spec *spec, const struct strings *texts,
                        struct spec_shape **shapes, size_t *count, struct error *err)
{
    struct shape_list list = {.base = &spec->shapes[0].shape};
    size_t text_count = texts ? texts->count : 0;
    bool ok = true;
    for (size_t i = 0; ok && i < text_count; i++) {
        ok = choose_shape(spec, texts->items[i], &list, err);
    }
    for (size_t i = 0; !text_count && i < spec->shape_count; i++) {
        const struct spec_shape *own = &spec->shapes[i];
        *ARRAY_PUSH(list.items, list.count) =
            (struct spec_shape){shape_copy(&own->shape), own->weight};
    }
    map_clear(&list.places, NULL);
    if (!ok) {
        spec_shapes_free(list.items, list.count);
    }
    *shapes = ok ? list.items : NULL;
    *count = ok ? list.count : 0;
    return ok;
}

void spec_shapes_free(struct spec_shape *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        shape_clear(&shapes[i].shape);
    }
    free(shapes);
}
