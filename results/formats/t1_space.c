// The space of a T1 tuning problem, as Kernel Tuner, KTT and BAT write it.
#include "results/formats/t1.h"

static bool matches(const cJSON *document)
{
    struct json root = json_root(document);
    return t1_member(&root, "ConfigurationSpace").item ||
           t1_member(&root, "KernelSpecification").item;
}

static bool convert_parameter(const struct json *parameter, cJSON *knobs, cJSON *defaults,
                              struct error *err)
{
    struct json name = t1_member(parameter, "Name");
    struct json values = t1_member(parameter, "Values");
    const char *knob = NULL;
    if (!json_expect_object(parameter, NULL, err) || !json_require(&name, err) ||
        !json_get_text(&name, &knob, err) || !json_require(&values, err)) {
        return false;
    }
    if (!cJSON_IsString(values.item) && !cJSON_IsArray(values.item)) {
        return json_error(&values, err, "expected a list, or an expression in a string");
    }
    // As in Kernel Tuner, a parameter that is listed again keeps its place, and takes the later
    // values.
    cJSON *copy = cJSON_Duplicate(values.item, true);
    if (!cJSON_GetObjectItemCaseSensitive(knobs, knob)) {
        cJSON_AddNullToObject(knobs, knob);
    }
    cJSON_ReplaceItemInObjectCaseSensitive(knobs, knob, copy);
    cJSON_DeleteItemFromObjectCaseSensitive(defaults, knob);
    const cJSON *wish = t1_member(parameter, "Default").item;
    wish = cJSON_IsArray(wish) ? wish->child : wish;
    if (wish) {
        cJSON_AddItemToObject(defaults, knob, cJSON_Duplicate(wish, true));
    }
    return true;
}

static bool convert_condition(const struct json *condition, cJSON *constraints, struct error *err)
{
    struct json expression = t1_member(condition, "Expression");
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
    struct json general = t1_member(root, "General");
    struct json kernel = t1_member(root, "KernelSpecification");
    const char *name = cJSON_GetStringValue(t1_member(&general, "BenchmarkName").item);
    if (!name || !*name) {
        name = cJSON_GetStringValue(t1_member(&kernel, "KernelName").item);
    }
    if (name && *name) {
        cJSON_AddStringToObject(spec, "name", name);
    }
}

static bool convert(const struct json *root, const char *part, cJSON *spec, struct error *err)
{
    (void)part;
    struct json space = t1_member(root, "ConfigurationSpace");
    struct json parameters = t1_member(&space, "TuningParameters");
    struct json conditions = t1_member(&space, "Conditions");
    cJSON *knobs = cJSON_AddObjectToObject(spec, "knobs");
    cJSON *defaults = cJSON_AddObjectToObject(spec, "default");
    cJSON *constraints = cJSON_AddArrayToObject(spec, "constraints");
    bool ok = json_require(&space, err) && json_require(&parameters, err) &&
              json_expect_array(&parameters, err) && json_expect_array(&conditions, err);
    JSON_EACH(parameter, &parameters) {
        ok = ok && convert_parameter(&parameter, knobs, defaults, err);
    }
    JSON_EACH(condition, &conditions) {
        ok = ok && convert_condition(&condition, constraints, err);
    }
    convert_name(root, spec);
    return ok;
}

const struct foreign_space t1_space = {
    .name = "T1", .matches = matches, .convert = convert, .complete = t1_complete};
