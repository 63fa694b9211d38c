#include "space/spec/args.h"

#include "space/expr/expr.h"
#include "space/spec/arg_type.h"
#include "space/spec/values.h"

enum {
    MOST_ARGS = 256,
    LARGEST_ALIGN = 4096,
    ROLE_RETURN = ARG_SCRATCH + 1,
    FOR_INPUTS = 1 << ARG_IN | 1 << ARG_INOUT,
    FOR_OUTPUTS = 1 << ARG_OUT | 1 << ARG_INOUT,
};

const char *const spec_arg_keys[] = {
    "name",  "type",     "role", "size",   "value",   "file",          "range",
    "fill",  "expected", "rtol", "atol",   "partial", "expected_fill", "memory",
    "align", "fields",   "into", "redraw", NULL,
};

static const char *const role_names[] = {
    [ARG_IN] = "in",           [ARG_OUT] = "out",        [ARG_INOUT] = "inout",
    [ARG_SCRATCH] = "scratch", [ROLE_RETURN] = "return", NULL,
};

static const char *const memory_names[] = {
    [MEMORY_GLOBAL] = "global",
    [MEMORY_LOCAL] = "local",
    [MEMORY_CONSTANT] = "constant",
    [MEMORY_GLOBAL_AND_CONSTANT] = "global+constant",
    NULL,
};

// The keys that only some roles take.
static const struct {
    const char *key;
    unsigned roles;
} role_keys[] = {
    {"file", FOR_INPUTS},           {"range", FOR_INPUTS},
    {"redraw", FOR_INPUTS},         {"fill", FOR_INPUTS | 1 << ARG_SCRATCH},
    {"expected", FOR_OUTPUTS},      {"rtol", FOR_OUTPUTS},
    {"atol", FOR_OUTPUTS},          {"partial", FOR_OUTPUTS},
    {"expected_fill", FOR_OUTPUTS},
};

static bool has(const struct json *object, const char *key)
{
    return json_member(object, key).item != NULL;
}

static bool read_name(const struct spec *spec, const struct json *object, struct spec_arg *arg,
                      struct error *err)
{
    struct json name = json_member(object, "name");
    if (!json_require(&name, err) || !value_text(object, "name", &arg->name, err)) {
        return false;
    }
    if (!text_is_identifier(arg->name)) {
        return json_error(&name, err, "'%.80s' is not a C identifier", arg->name);
    }
    return args_find(spec, arg->name) == arg ||
           json_error(&name, err, "an earlier arg is also named '%s'", arg->name);
}

static bool read_role(const struct json *object, struct spec_arg *arg, struct error *err)
{
    struct json size = json_member(object, "size");
    struct json value = json_member(object, "value");
    size_t role = ARG_IN;
    bool has_parts = type_is_compound(&arg->layout) && !has(object, "into");
    bool is_scalar = value.item || (arg->layout.kind == TYPE_STRUCT && !size.item);
    if (!value_choice(object, "role", role_names, &role, err) ||
        !value_expect_formula(&size, err) || !(has_parts || value_expect_formula(&value, err))) {
        return false;
    }
    if (role == ROLE_RETURN) {
        arg->role = ARG_OUT;
        arg->is_returned = true;
        return (!size.item && !value.item && !object->item->next) ||
               json_error(
                   object, err,
                   "what the kernel returns is the last arg, and has no \"size\" or \"value\"");
    }
    if (size.item && value.item) {
        return json_error(&value, err, "a buffer takes no \"value\": \"fill\" sets its elements");
    }
    if (!size.item && !is_scalar) {
        return json_error(object, err,
                          "give a buffer's \"size\", in elements, or a scalar's \"value\"");
    }
    if (is_scalar && role != ARG_IN) {
        return json_error(object, err,
                          "a scalar is passed by value, so it cannot be '%s': for a "
                          "pointer to one element, put \"size\": 1 in place of \"value\"",
                          role_names[role]);
    }
    arg->role = is_scalar ? ARG_SCALAR : role;
    arg->amount =
        is_scalar && has_parts ? xstrdup("0") : value_formula_text(is_scalar ? &value : &size);
    return true;
}

static bool read_memory(const struct json *object, struct spec_arg *arg, struct error *err)
{
    struct json value = json_member(object, "memory");
    size_t memory = MEMORY_GLOBAL;
    if (!value_choice(object, "memory", memory_names, &memory, err)) {
        return false;
    }
    arg->memory = memory;
    if (memory == MEMORY_LOCAL && arg->role == ARG_IN && !has(object, "role")) {
        arg->role = ARG_SCRATCH;
    }
    enum arg_role role = memory == MEMORY_LOCAL ? ARG_SCRATCH : ARG_IN;
    return memory == MEMORY_GLOBAL || arg->role == role ||
           json_error(&value, err, "this is for a buffer whose \"role\" is %s", role_names[role]);
}

static bool read_align(const struct json *object, struct spec_arg *arg, struct error *err)
{
    struct json value = json_member(object, "align");
    double bytes = 0;
    if (!value.item) {
        return true;
    }
    if (!has(object, "size")) {
        return json_error(&value, err, "this is for a buffer");
    }
    if (!json_get_number(&value, &bytes, err)) {
        return false;
    }
    arg->align = bytes >= 1 && bytes <= LARGEST_ALIGN ? (uint32_t)bytes : 0;
    return (arg->align && arg->align == bytes && (arg->align & (arg->align - 1)) == 0) ||
           json_error(&value, err, "expected bytes: a power of two, at most %d", LARGEST_ALIGN);
}

static bool check_keys_suit_role(const struct json *object, const struct spec_arg *arg,
                                 struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(role_keys); i++) {
        struct json value = json_member(object, role_keys[i].key);
        if (value.item && !(role_keys[i].roles & 1u << arg->role)) {
            return json_error(&value, err, "this is for a buffer whose \"role\" is %s or inout",
                              role_keys[i].roles == FOR_OUTPUTS ? "out" : "in");
        }
    }
    return true;
}

static bool read_contents(const struct json *object, struct spec_arg *arg, struct error *err)
{
    struct json range = json_member(object, "range");
    struct json fill = json_member(object, "fill");
    struct json redraw = json_member(object, "redraw");
    if (!json_get_bool(&redraw, &arg->redraws, err)) {
        return false;
    }
    if (arg->redraws && !has(object, "file")) {
        return json_error(&redraw, err, "this is for an input that has a \"file\"");
    }
    if (has(object, "file") + (range.item && !arg->redraws) + has(object, "fill") > 1) {
        return json_error(object, err, "give only one of \"file\", \"range\" and \"fill\"");
    }
    arg->fill = value_formula_text(&fill);
    arg->has_plain_fill = cJSON_IsNumber(fill.item);
    return value_expect_range(&range, err) && value_expect_formula(&fill, err) &&
           value_text(object, "file", &arg->file, err);
}

static bool read_tolerance(const struct json *object, const char *key, double *out,
                           struct error *err)
{
    struct json value = json_member(object, key);
    *out = -1;
    if (!json_get_number(&value, out, err)) {
        return false;
    }
    return !value.item || *out >= 0 || json_error(&value, err, "a tolerance cannot be negative");
}

static bool read_checks(const struct json *object, struct spec_arg *arg, struct error *err)
{
    struct json partial = json_member(object, "partial");
    struct json fill = json_member(object, "expected_fill");
    if (fill.item && has(object, "expected")) {
        return json_error(object, err, "give only one of \"expected\" and \"expected_fill\"");
    }
    return value_text(object, "expected", &arg->expected, err) &&
           value_expect_formula(&fill, err) && read_tolerance(object, "rtol", &arg->rtol, err) &&
           read_tolerance(object, "atol", &arg->atol, err) &&
           json_get_bool(&partial, &arg->partial, err);
}

static void note_uses(const struct spec *spec, const struct json *root, struct spec_arg *arg)
{
    struct json knobs = json_member(root, "knobs");
    JSON_EACH(knob, &knobs) {
        arg->uses_knobs |= knob.key && expr_mentions(arg->amount, knob.key);
    }
    const struct shape *shape = &spec->shapes[0].shape;
    for (size_t i = 0; i < shape->count; i++) {
        arg->uses_shape |= expr_mentions(arg->amount, shape->variables[i].name);
    }
}

bool args_read(struct spec *spec, const struct json *root, struct error *err)
{
    struct json args = json_member(root, "args");
    if (!json_expect_array(&args, err)) {
        return false;
    }
    JSON_EACH(object, &args) {
        if (spec->arg_count == MOST_ARGS) {
            return json_error(&args, err, "more than the limit of %d args", MOST_ARGS);
        }
        struct spec_arg *arg = ARRAY_PUSH(spec->args, spec->arg_count);
        if (!json_expect_object(&object, spec_arg_keys, err) ||
            !read_name(spec, &object, arg, err) || !arg_read_type(spec, &object, arg, err) ||
            !read_role(&object, arg, err) || !read_memory(&object, arg, err) ||
            !arg_settle_type(spec, &object, arg, err) || !check_keys_suit_role(&object, arg, err) ||
            !read_contents(&object, arg, err) || !read_align(&object, arg, err) ||
            !read_checks(&object, arg, err)) {
            return false;
        }
        note_uses(spec, root, arg);
    }
    return true;
}

void args_free(struct spec_arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(args[i].name);
        type_clear(&args[i].layout);
        free(args[i].into);
        free(args[i].type_knob);
        free(args[i].amount);
        free(args[i].fill);
        free(args[i].file);
        free(args[i].expected);
    }
    free(args);
}

const struct spec_arg *spec_returned(const struct spec *spec)
{
    const struct spec_arg *last = spec->arg_count ? &spec->args[spec->arg_count - 1] : NULL;
    return last && last->is_returned ? last : NULL;
}

size_t spec_parameter_count(const struct spec *spec)
{
    return spec->arg_count - (spec_returned(spec) != NULL);
}

bool spec_passes(const struct spec *spec, const char *name)
{
    bool passes = false;
    for (size_t i = 0; i < spec->arg_count; i++) {
        passes |= spec->args[i].role == ARG_SCALAR && expr_mentions(spec->args[i].amount, name);
    }
    return passes;
}

bool args_pass(const struct spec *spec, const char *name)
{
    const struct spec_arg *namesake = args_find(spec, name);
    bool passes = namesake && namesake->role == ARG_SCALAR;
    for (size_t i = 0; i < spec->arg_count; i++) {
        passes |= spec->args[i].into && expr_is_name(spec->args[i].amount, name);
    }
    return passes;
}

const struct spec_arg *args_find(const struct spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->arg_count; i++) {
        if (strcmp(spec->args[i].name, name) == 0) {
            return &spec->args[i];
        }
    }
    return NULL;
}
