// The space of a T1 tuning problem, as Kernel Tuner, KTT and BAT write it.
#include <strings.h>

#include "schema/formats/foreign_space.h"

// Files differ in their keys' letter case, and some write snake_case.
static bool same_key(const char *found, const char *wanted)
{
    for (; *found; found++) {
        if (*found != '_' && strncasecmp(found, wanted++, 1) != 0) {
            return false;
        }
    }
    return !*wanted;
}

static struct json member(const struct json *object, const char *key)
{
    JSON_EACH(child, object) {
        if (child.key && same_key(child.key, key)) {
            return child;
        }
    }
    return (struct json){.parent = object, .key = key};
}

static bool matches(const cJSON *document)
{
    struct json root = json_root(document);
    return member(&root, "ConfigurationSpace").item || member(&root, "KernelSpecification").item;
}

static bool convert_parameter(const struct json *parameter, cJSON *knobs, struct error *err)
{
    struct json name = member(parameter, "Name");
    struct json values = member(parameter, "Values");
    const char *knob = NULL;
    if (!json_expect_object(parameter, NULL, err) || !json_require(&name, err) ||
        !json_get_text(&name, &knob, err) || !json_require(&values, err)) {
        return false;
    }
    if (!cJSON_IsString(values.item) && !cJSON_IsArray(values.item)) {
        return json_error(&values, err, "expected a list, or an expression in a string");
    }
    cJSON_AddItemToObject(knobs, knob, cJSON_Duplicate(values.item, true));
    return true;
}

static bool convert_condition(const struct json *condition, cJSON *constraints, struct error *err)
{
    struct json expression = member(condition, "Expression");
    const char *text = NULL;
    if (!json_expect_object(condition, NULL, err) || !json_require(&expression, err) ||
        !json_get_text(&expression, &text, err)) {
        return false;
    }
    cJSON_AddItemToArray(constraints, cJSON_CreateString(text));
    return true;
}

static void convert_name(const struct json *root, cJSON *spec)
{
    struct json general = member(root, "General");
    struct json kernel = member(root, "KernelSpecification");
    const char *name = cJSON_GetStringValue(member(&general, "BenchmarkName").item);
    if (!name || !*name) {
        name = cJSON_GetStringValue(member(&kernel, "KernelName").item);
    }
    if (name && *name) {
        cJSON_AddStringToObject(spec, "name", name);
    }
}

static bool convert(const struct json *root, const char *part, cJSON *spec, struct error *err)
{
    (void)part;
    struct json space = member(root, "ConfigurationSpace");
    struct json parameters = member(&space, "TuningParameters");
    struct json conditions = member(&space, "Conditions");
    cJSON *knobs = cJSON_AddObjectToObject(spec, "knobs");
    cJSON *constraints = cJSON_AddArrayToObject(spec, "constraints");
    bool ok = json_require(&space, err) && json_require(&parameters, err) &&
              json_expect_array(&parameters, err) &&
              (cJSON_IsNull(conditions.item) || json_expect_array(&conditions, err));
    JSON_EACH(parameter, &parameters) {
        ok = ok && convert_parameter(&parameter, knobs, err);
    }
    JSON_EACH(condition, &conditions) {
        ok = ok && convert_condition(&condition, constraints, err);
    }
    convert_name(root, spec);
    return ok;
}

const struct foreign_space t1_space = {.name = "T1", .matches = matches, .convert = convert};
