// MXNet's operator spaces:
// [[operator, {"s": [[knob, "ot", values]], "e": [[knob, "ot", fallback]]}]]
#include "results/formats/foreign_space.h"

enum {
    MOST_NAMES_SHOWN = 20
};

static bool matches(const cJSON *document)
{
    return cJSON_IsArray(document) && cJSON_IsArray(document->child);
}

// The name that leads a list of `size` items, or null if it is no such list.
static const char *leading_name(const struct json *list, int size)
{
    bool fits = cJSON_IsArray(list->item) && cJSON_GetArraySize(list->item) == size;
    return fits ? cJSON_GetStringValue(list->item->child) : NULL;
}

// Adds each of the [knob, "ot", value] rows to the object `out`.
static bool convert_rows(const struct json *rows, cJSON *out, struct error *err)
{
    if (!json_expect_array(rows, err)) {
        return false;
    }
    JSON_EACH(row, rows) {
        const char *knob = leading_name(&row, 3);
        const char *kind = cJSON_GetStringValue(cJSON_GetArrayItem(row.item, 1));
        if (!knob || !kind || strcmp(kind, "ot") != 0) {
            return json_error(&row, err, "expected [knob, \"ot\", values]");
        }
        cJSON_AddItemToObject(out, knob, cJSON_Duplicate(cJSON_GetArrayItem(row.item, 2), true));
    }
    return true;
}

static bool is_among(const cJSON *value, const cJSON *values)
{
    const cJSON *other;
    cJSON_ArrayForEach(other, values) {
        if (cJSON_Compare(value, other, true)) {
            return true;
        }
    }
    return false;
}

// MXNet compiles the fallback apart from the space, so it need not lie within it. One that does is
// the default.
static void drop_outside_default(cJSON *spec)
{
    const cJSON *knobs = cJSON_GetObjectItem(spec, "knobs");
    const cJSON *fallback = cJSON_GetObjectItem(spec, "default");
    bool inside = cJSON_GetArraySize(fallback) > 0;
    const cJSON *value;
    cJSON_ArrayForEach(value, fallback) {
        inside = inside && is_among(value, cJSON_GetObjectItemCaseSensitive(knobs, value->string));
    }
    if (!inside) {
        cJSON_DeleteItemFromObject(spec, "default");
    }
}

static bool convert_operator(const struct json *pair, cJSON *spec, struct error *err)
{
    struct json name = json_first(pair);
    struct json body = json_next(&name);
    struct json space = json_member(&body, "s");
    struct json fallback = json_member(&body, "e");
    cJSON_AddStringToObject(spec, "name", name.item->valuestring);
    bool ok = json_expect_object(&body, NULL, err) && json_require(&space, err) &&
              convert_rows(&space, cJSON_AddObjectToObject(spec, "knobs"), err) &&
              convert_rows(&fallback, cJSON_AddObjectToObject(spec, "default"), err);
    drop_outside_default(spec);
    return ok;
}

static void list_operators(const struct json *root, const char *part, struct error *err)
{
    struct suggestion suggestion = {.typed = part ? part : ""};
    error_append(err, "; write FILE#OPERATOR, with one of ");
    JSON_EACH(pair, root) {
        if (pair.index <= MOST_NAMES_SHOWN) {
            error_append(err, "%s%.80s", pair.index ? ", " : "",
                         pair.index < MOST_NAMES_SHOWN ? leading_name(&pair, 2) : "...");
        }
        suggestion_offer(&suggestion, leading_name(&pair, 2));
    }
    error_append(err, "%s", suggestion_text(&suggestion).text);
}

static bool convert(const struct json *root, const char *part, cJSON *spec, struct error *err)
{
    int count = cJSON_GetArraySize(root->item);
    JSON_EACH(pair, root) {
        const char *name = leading_name(&pair, 2);
        if (!name) {
            return json_error(&pair, err, "expected MXNet's [operator, {\"e\": ..., \"s\": ...}]");
        }
        if (part ? strcmp(name, part) == 0 : count == 1) {
            return convert_operator(&pair, spec, err);
        }
    }
    if (part) {
        error_set(err, ERROR_INPUT, "it has no operator '%.80s'", part);
    } else {
        error_set(err, ERROR_INPUT, "it holds %d operators", count);
    }
    list_operators(root, part, err);
    return false;
}

const struct foreign_space mxnet_space = {.name = "MXNet", .matches = matches, .convert = convert};
