// Turns a T1 problem's Arguments and ReferenceArguments into "args".
#include <strings.h>

#include "results/formats/t1.h"
#include "space/spec/element.h"

enum place {
    PLACE_VECTOR,
    PLACE_SCALAR,
    PLACE_LOCAL,
    PLACE_SYMBOL,
};

enum access {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_BOTH,
};

enum fill {
    FILL_CONSTANT,
    FILL_GENERATOR,
    FILL_FILE,
    FILL_RANDOM,
    FILL_NONE,
};

static const char *const place_names[] = {"Vector", "Scalar", "Local", "Symbol", NULL};
static const char *const access_names[] = {"ReadOnly", "WriteOnly", "ReadWrite", NULL};
static const char *const input_fills[] = {"Constant", "Generator", "BinaryRaw", "Random", NULL};
static const char *const reference_fills[] = {"Constant", "Generator", "BinaryRaw", NULL};

static bool add_formula(const struct t1 *t1, const struct json *object, const char *from,
                        cJSON *arg, const char *to, struct error *err)
{
    struct json value = t1_member(object, from);
    struct text formula = {0};
    bool ok =
        t1_formula(t1, &value, &formula, err) && cJSON_AddStringToObject(arg, to, formula.data);
    text_clear(&formula);
    return ok;
}

// Here "float16" is sixteen floats. `lanes` gets that number.
static bool convert_type(const struct json *given, cJSON *arg, size_t *lanes, struct error *err)
{
    struct json type = t1_member(given, "Type");
    struct json size = t1_member(given, "TypeSize");
    const char *name = "";
    if (!json_require(&type, err) || !json_get_text(&type, &name, err)) {
        return false;
    }
    size_t stem = strcspn(name, "0123456789");
    long width = strcasestr(name, "int") ? 0 : strtol(name + stem, NULL, 10);
    *lanes = width == 2 || width == 4 || width == 8 || width == 16 ? width : 1;
    char *element = xstrndup(name, *lanes > 1 ? stem : strlen(name));
    enum element_type parsed = ELEMENT_UINT8;
    bool known = strcasecmp(element, "bool") == 0 || element_parse(element, &parsed, err);
    free(element);
    int64_t own = (int64_t)element_infos[parsed].size;
    int64_t bytes = own;
    cJSON_AddStringToObject(arg, "type", element_infos[parsed].name);
    return (known || json_error(&type, err, "the type '%.80s' is not supported", name)) &&
           json_get_integer(&size, &bytes, err) &&
           (bytes == own || bytes == own * (int64_t)*lanes ||
            json_error(&size, err, "a size other than that of %s is not supported", name));
}

static bool convert_size(const struct t1 *t1, const struct json *given, size_t lanes, cJSON *arg,
                         struct error *err)
{
    struct json size = t1_member(given, "Size");
    struct text formula = {0};
    text_format(&formula, "%zu * int(", lanes);
    bool ok = t1_formula(t1, &size, &formula, err);
    text_add(&formula, ")");
    cJSON_AddStringToObject(arg, "size", formula.data);
    text_clear(&formula);
    return ok;
}

// `keys` are ours for an expression, and for a file.
static bool convert_fill(const struct t1 *t1, const struct json *given, enum fill fill,
                         const char *const keys[2], cJSON *arg, struct error *err)
{
    struct json value = t1_member(given, "FillValue");
    struct json source = t1_member(given, "DataSource");
    const char *path = NULL;
    double highest = 0;
    switch (fill) {
    case FILL_CONSTANT:
        return add_formula(t1, given, "FillValue", arg, keys[0], err);
    case FILL_GENERATOR:
        return add_formula(t1, given, "DataSource", arg, keys[0], err);
    case FILL_FILE:
        return json_require(&source, err) && json_get_text(&source, &path, err) &&
               cJSON_AddStringToObject(arg, keys[1], path);
    case FILL_RANDOM:
        return json_get_number(&value, &highest, err) &&
               (highest <= 0 ||
                cJSON_AddItemToObject(arg, "range",
                                      cJSON_CreateDoubleArray((double[]){0, highest}, 2)));
    default:
        return true;
    }
}

// Kernels count on what an output is filled with: they add to it, or leave a part. So one that is
// filled is restored before each run, not poisoned.
static bool convert_buffer(const struct t1 *t1, const struct json *given, enum place place,
                           cJSON *arg, struct error *err)
{
    static const char *const memories[] = {"Global", "Constant", NULL};
    size_t fill = t1_member(given, "FillValue").item ? FILL_CONSTANT : FILL_NONE;
    size_t is_constant = place == PLACE_SYMBOL;
    if (!t1_choice(given, "FillType", input_fills, &fill, err) ||
        !t1_choice(given, "MemType", memories, &is_constant, err)) {
        return false;
    }
    size_t access = is_constant ? ACCESS_READ : ACCESS_BOTH;
    if (!t1_choice(given, "AccessType", access_names, &access, err)) {
        return false;
    }
    const cJSON *output = t1_member(given, "Output").item;
    if (is_constant) {
        cJSON_AddStringToObject(arg, "memory",
                                place == PLACE_SYMBOL ? "constant" : "global+constant");
    } else if (access != ACCESS_READ || cJSON_IsTrue(output) || cJSON_GetNumberValue(output) > 0) {
        cJSON_AddStringToObject(arg, "role",
                                access == ACCESS_WRITE && fill == FILL_NONE ? "out" : "inout");
    }
    return convert_fill(t1, given, fill, (const char *[]){"fill", "file"}, arg, err);
}

static bool convert_arg(struct t1 *t1, const struct json *given, cJSON *arg, struct error *err)
{
    static const char *const used[] = {"Name",       "Type",      "TypeSize",   "Size",
                                       "MemoryType", "MemType",   "AccessType", "Output",
                                       "FillType",   "FillValue", "DataSource", NULL};
    static const char *const scalar_fills[] = {"Constant", NULL};
    const char *name = cJSON_GetStringValue(t1_member(given, "Name").item);
    char *numbered = xformat("argument_%zu", given->index);
    cJSON_AddStringToObject(arg, "name", name && text_is_identifier(name) ? name : numbered);
    free(numbered);
    t1_note_unused(t1, given, used);
    size_t place = t1_member(given, "Size").item ? PLACE_VECTOR : PLACE_SCALAR;
    size_t lanes;
    if (!json_expect_object(given, NULL, err) || !convert_type(given, arg, &lanes, err) ||
        !t1_choice(given, "MemoryType", place_names, &place, err)) {
        return false;
    }
    if (place == PLACE_SCALAR) {
        return (lanes == 1 ||
                json_error(given, err, "a Scalar of a vector type is not supported")) &&
               t1_choice(given, "FillType", scalar_fills, &(size_t){0}, err) &&
               add_formula(t1, given, "FillValue", arg, "value", err);
    }
    return convert_size(t1, given, lanes, arg, err) &&
           (place == PLACE_LOCAL ? cJSON_AddStringToObject(arg, "memory", "local") != NULL
                                 : convert_buffer(t1, given, place, arg, err));
}

static bool convert_tolerance(struct t1 *t1, const struct json *given, cJSON *arg,
                              struct error *err)
{
    enum {
        EACH,
        RELATIVE,
        SUM
    };
    static const char *const methods[] = {"SideBySideComparison", "SideBySideRelativeComparison",
                                          "AbsoluteDifference", NULL};
    struct json threshold = t1_member(given, "ValidationThreshold");
    size_t method = EACH;
    double limit = 0;
    if (!t1_choice(given, "ValidationMethod", methods, &method, err) ||
        !json_get_number(&threshold, &limit, err)) {
        return false;
    }
    enum element_type type;
    element_parse(cJSON_GetObjectItem(arg, "type")->valuestring, &type, err);
    if (!element_infos[type].is_real && limit >= 1) {
        return json_error(&threshold, err,
                          "integers are compared exactly; nothing else is supported");
    }
    if (threshold.item && element_infos[type].is_real) {
        cJSON_AddNumberToObject(arg, "rtol", method == RELATIVE ? limit : 0);
        cJSON_AddNumberToObject(arg, "atol", method == RELATIVE ? 0 : limit);
    }
    if (method == SUM) {
        strings_add(&t1->remarks->warnings, "AbsoluteDifference: its threshold bounds each "
                                            "element's difference here, and not their sum");
    }
    return true;
}

static cJSON *find_target(const struct json *arguments, cJSON *args, const char *name)
{
    JSON_EACH(given, arguments) {
        const char *own = cJSON_GetStringValue(t1_member(&given, "Name").item);
        if (own && strcmp(own, name) == 0) {
            return cJSON_GetArrayItem(args, (int)given.index);
        }
    }
    return NULL;
}

static bool convert_reference(struct t1 *t1, const struct json *given, const struct json *arguments,
                              cJSON *args, struct error *err)
{
    static const char *const used[] = {"Name",
                                       "TargetName",
                                       "FillType",
                                       "FillValue",
                                       "DataSource",
                                       "ValidationMethod",
                                       "ValidationThreshold",
                                       NULL};
    struct json target = t1_member(given, "TargetName");
    const char *name = "";
    size_t fill = FILL_CONSTANT;
    t1_note_unused(t1, given, used);
    if (!json_require(&target, err) || !json_get_text(&target, &name, err) ||
        !t1_choice(given, "FillType", reference_fills, &fill, err)) {
        return false;
    }
    cJSON *arg = find_target(arguments, args, name);
    if (!arg || !cJSON_HasObjectItem(arg, "role")) {
        return json_error(&target, err, "no argument that the kernel writes is called '%.80s'",
                          name);
    }
    return convert_fill(t1, given, fill, (const char *[]){"expected_fill", "expected"}, arg, err) &&
           convert_tolerance(t1, given, arg, err);
}

static bool convert_shared_memory(struct t1 *t1, cJSON *args, struct error *err)
{
    struct json bytes = t1_member(&t1->kernel, "SharedMemory");
    if (!bytes.item || cJSON_GetNumberValue(bytes.item) == 0) {
        return true;
    }
    cJSON *arg = cJSON_CreateObject();
    cJSON_AddItemToArray(args, arg);
    cJSON_AddStringToObject(arg, "name", "dynamic_shared_memory");
    cJSON_AddStringToObject(arg, "type", "uint8");
    cJSON_AddStringToObject(arg, "memory", "local");
    return t1->is_cuda ? add_formula(t1, &t1->kernel, "SharedMemory", arg, "size", err)
                       : json_error(&bytes, err, "this is for CUDA; OpenCL takes a Local argument");
}

bool t1_convert_args(struct t1 *t1, struct error *err)
{
    struct json arguments = t1_member(&t1->kernel, "Arguments");
    struct json references = t1_member(&t1->kernel, "ReferenceArguments");
    cJSON *args = cJSON_AddArrayToObject(t1->spec, "args");
    bool ok = json_expect_array(&arguments, err) && json_expect_array(&references, err);
    bool has_output = false;
    JSON_EACH(given, &arguments) {
        cJSON *arg = cJSON_CreateObject();
        cJSON_AddItemToArray(args, arg);
        ok = ok && convert_arg(t1, &given, arg, err);
        has_output |= cJSON_HasObjectItem(arg, "role");
    }
    JSON_EACH(given, &references) {
        ok = ok && convert_reference(t1, &given, &arguments, args, err);
    }
    return ok && convert_shared_memory(t1, args, err) &&
           (has_output || json_error(&arguments, err,
                                     "none is WriteOnly or ReadWrite, so no "
                                     "result could be checked"));
}
