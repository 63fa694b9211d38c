#include "space/spec/type_knob.h"

#include "space/spec/element.h"

static enum element_type coarser(enum element_type a, enum element_type b)
{
    static const int bits[ELEMENT_TYPE_COUNT] = {
        [ELEMENT_BFLOAT16] = 8, [ELEMENT_HALF] = 11, [ELEMENT_FLOAT] = 24, [ELEMENT_DOUBLE] = 53};
    return bits[b] && bits[b] < bits[a] ? b : a;
}

// Only a float holds both of the 16-bit reals.
static enum element_type wider(enum element_type a, enum element_type b)
{
    if (a != b && element_infos[a].is_real && element_infos[a].size == element_infos[b].size) {
        return ELEMENT_FLOAT;
    }
    return element_infos[b].size > element_infos[a].size ? b : a;
}

static bool read_choices(const struct json *values, enum element_type *widest,
                         enum element_type *coarsest, struct error *err)
{
    JSON_EACH(value, values) {
        const char *name = NULL;
        enum element_type type;
        if (!json_get_text(&value, &name, err) ||
            !json_located(element_parse(name, &type, err), &value, err)) {
            return false;
        }
        *widest = value.index ? *widest : type;
        *coarsest = value.index ? coarser(*coarsest, type) : type;
        if (element_infos[type].is_real != element_infos[*widest].is_real ||
            element_infos[type].is_signed != element_infos[*widest].is_signed) {
            return json_error(&value, err,
                              "the types must be all real, all signed or all unsigned");
        }
        *widest = wider(*widest, type);
    }
    return true;
}

bool type_knob_read(const struct spec *spec, const struct json *type, struct spec_arg *arg,
                    struct error *err)
{
    const char *text = type->item->valuestring;
    arg->type_knob = xstrndup(text + 1, strcspn(text + 1, "}"));
    struct json root = json_root(spec->document);
    struct json knobs = json_member(&root, "knobs");
    struct json knob = json_member(&knobs, arg->type_knob);
    struct json values = cJSON_IsObject(knob.item) ? json_member(&knob, "values") : knob;
    if (strlen(text) != strlen(arg->type_knob) + 2 || !cJSON_IsArray(values.item) ||
        !values.item->child) {
        return json_error(type, err, "expected, in braces, a knob that lists types");
    }
    enum element_type widest = ELEMENT_INT8;
    return read_choices(&values, &widest, &arg->coarsest, err) &&
           type_parse(element_infos[widest].name, false, &arg->layout, err);
}

enum element_type type_knob_choice(const struct spec *spec, const struct spec_arg *arg,
                                   const struct strings *macros)
{
    enum element_type type = arg->layout.members[0].type;
    char *start = xformat("%s%s=", spec->macro_prefix, arg->type_knob);
    for (size_t i = 0; i < macros->count; i++) {
        if (text_starts_with(macros->items[i], start)) {
            element_parse(macros->items[i] + strlen(start), &type, &(struct error){0});
        }
    }
    free(start);
    return type;
}

void type_knob_set_values(const struct problem *problem, const uint32_t *config,
                          struct arg_value *values)
{
    const struct spec *spec = problem->spec;
    struct strings macros = {0};
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        if (!arg->type_knob || arg->into) {
            continue;
        }
        if (!macros.count) {
            spec_macros(spec, problem->space, &problem->shape, config, &macros);
        }
        enum element_type type = type_knob_choice(spec, arg, &macros);
        values[i].other_type = type == arg->type ? 0 : type + 1;
    }
    strings_clear(&macros);
}

enum element_type type_knob_precision(const struct spec *spec, enum element_type type)
{
    for (size_t i = 0; i < spec->arg_count; i++) {
        type = spec->args[i].type_knob ? coarser(type, spec->args[i].coarsest) : type;
    }
    return type;
}
