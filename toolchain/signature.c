#include "toolchain/signature.h"

#include "space/spec/element.h"

// A parameter or a result, as far as tune-parse knows it.
struct declared {
    const char *text;
    bool is_pointer;
    bool is_value;  // Neither is set for a reference.
    bool is_number; // It, or what it points to, is a `type`.
    enum element_type type;
    size_t bytes; // 0 if unknown.
};

static struct declared read_declared(const cJSON *object)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, "text"));
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(object, "type"));
    const cJSON *bytes = cJSON_GetObjectItem(object, "bytes");
    struct declared declared = {
        .text = text ? text : "",
        .is_pointer = cJSON_IsTrue(cJSON_GetObjectItem(object, "pointer")),
        .is_value = cJSON_IsFalse(cJSON_GetObjectItem(object, "pointer")),
        .bytes = bytes ? bytes->valueint : 0,
    };
    declared.is_number = type && strcmp(type, "bool") != 0 &&
                         element_parse(type, &declared.type, &(struct error){0});
    return declared;
}

// Signedness may differ. Bytes may be anything, and 16-bit floats often travel as integers.
static bool numbers_agree(const struct declared *declared, enum element_type type)
{
    const struct element_info *own = &element_infos[declared->type];
    const struct element_info *given = &element_infos[type];
    if (declared->is_pointer && (own->size == 1 || given->size == 1)) {
        return true;
    }
    return own->size == given->size &&
           (own->is_real == given->is_real || (declared->is_pointer && given->size == 2));
}

// A buffer of structs or vectors may be given as their numbers, and the other way round.
static bool agrees(const struct declared *declared, const struct spec_arg *arg)
{
    bool is_buffer = arg->role != ARG_SCALAR || arg->into;
    if (is_buffer ? declared->is_value : declared->is_pointer) {
        return false;
    }
    if (arg->into || arg->type_knob || (!declared->is_value && !declared->is_pointer)) {
        return true;
    }
    if (type_is_compound(&arg->layout) && !(is_buffer && declared->is_number)) {
        return !declared->is_number && (!declared->bytes || declared->bytes == arg->layout.size);
    }
    return !declared->is_number || numbers_agree(declared, arg->type);
}

static bool check_parameter(const cJSON *parameter, const struct spec_arg *arg, struct error *err)
{
    struct declared declared = read_declared(parameter);
    if (agrees(&declared, arg)) {
        return true;
    }
    bool is_compound = type_is_compound(&arg->layout);
    error_set(err, ERROR_INPUT, "it takes '%s' where \"args\" has '%s', a %s of type %s",
              declared.text, arg->name, arg->role != ARG_SCALAR || arg->into ? "buffer" : "scalar",
              is_compound ? arg->layout.name : element_infos[arg->type].name);
    if (is_compound && declared.bytes && declared.bytes != arg->layout.size) {
        error_append(err, ": that has %zu bytes, not %zu", arg->layout.size, declared.bytes);
    }
    return false;
}

static const char *result_type(const cJSON *function)
{
    struct declared result = read_declared(cJSON_GetObjectItem(function, "result"));
    if (result.is_pointer) {
        return "void *";
    }
    if (strcmp(result.text, "_Bool") == 0 || strcmp(result.text, "bool") == 0) {
        return element_infos[ELEMENT_UINT8].c_type;
    }
    return strcmp(result.text, "void") == 0 ? "void"
           : result.is_number               ? element_infos[result.type].c_type
                                            : NULL;
}

const char *signature_result_type(const cJSON *answer)
{
    return !answer ? NULL : answer->child ? result_type(answer->child) : "void";
}

// A set-up returns nothing, whatever the kernel does.
static bool check_function(const cJSON *function, const struct spec *spec, const char *entry,
                           struct error *err)
{
    const cJSON *parameters = cJSON_GetObjectItem(function, "parameters");
    size_t count = cJSON_GetArraySize(parameters);
    const cJSON *first_left = cJSON_GetArrayItem(parameters, (int)spec_parameter_count(spec));
    bool has_defaults = first_left && strstr(read_declared(first_left).text, " = ");
    if (count != spec_parameter_count(spec) && !has_defaults) {
        return error_input(err, "it takes %zu parameter%s, and \"args\" lists %zu", count,
                           count == 1 ? "" : "s", spec_parameter_count(spec));
    }
    const struct spec_arg *arg = spec->args;
    const cJSON *parameter;
    cJSON_ArrayForEach(parameter, parameters) {
        if (parameter == first_left) {
            break;
        }
        if (!check_parameter(parameter, arg++, err)) {
            return false;
        }
    }
    arg = spec_returned(spec);
    const char *type =
        arg && arg->layout.kind == TYPE_NUMBER && !arg->type_knob && strcmp(entry, spec->entry) == 0
            ? result_type(function)
            : NULL;
    return !type || strcmp(type, element_infos[arg->type].c_type) == 0 ||
           error_input(err, "it returns %s where \"args\" has '%s', of type %s", type, arg->name,
                       element_infos[arg->type].name);
}

bool signature_fits(const cJSON *answer, const struct spec *spec, const char *entry,
                    struct error *err)
{
    const cJSON *function;
    cJSON_ArrayForEach(function, answer) {
        if (check_function(function, spec, entry, err)) {
            return true;
        }
    }
    return !answer || !answer->child || error_wrap(err, "%s() does not match the spec", entry);
}

bool signature_check(struct signature_query *query, const struct spec *spec,
                     struct attempt *attempt)
{
    struct error err;
    bool ok = signature_fits(signature_answer(query, attempt), spec, query->entry, &err) ||
              attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
    signature_query_clear(query);
    return ok;
}
