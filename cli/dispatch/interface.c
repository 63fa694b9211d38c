#include "cli/dispatch/interface.h"

#include "space/expr/expr.h"

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool formula_is(const char *formula, const char *name)
{
    const char *start = formula + strspn(formula, " ");
    return text_starts_with(start, name) &&
           !start[strlen(name) + strspn(start + strlen(name), " ")];
}

const char *arg_formula(const struct spec *spec, size_t arg)
{
    const cJSON *object = cJSON_GetArrayItem(member(spec->document, "args"), (int)arg);
    return cJSON_GetStringValue(
        member(object, spec->args[arg].role == ARG_SCALAR ? "value" : "size"));
}

bool arg_follows_knobs(const struct spec *spec, size_t arg)
{
    const cJSON *knob;
    cJSON_ArrayForEach(knob, member(spec->document, "knobs")) {
        if (expr_mentions(arg_formula(spec, arg), knob->string)) {
            return spec->args[arg].role == ARG_SCALAR || spec->args[arg].role == ARG_SCRATCH;
        }
    }
    return false;
}

static bool is_key(const struct spec *spec, size_t arg)
{
    const struct shape *shape = &spec->shapes[0].shape;
    bool uses_shape = false;
    for (size_t i = 0; i < shape->count; i++) {
        uses_shape |= expr_mentions(arg_formula(spec, arg), shape->variables[i].name);
    }
    return uses_shape && spec->args[arg].role == ARG_SCALAR &&
           !element_infos[spec->args[arg].type].is_real && !arg_follows_knobs(spec, arg);
}

// A value that a knob has on one shape, such as a split of that extent, it may lack on another.
static bool shapes_a_knob(const struct spec *spec, const char *variable)
{
    static const char *const keys[] = {"values", "split", "parts", "candidates"};
    bool found = false;
    const cJSON *knob;
    cJSON_ArrayForEach(knob, member(spec->document, "knobs")) {
        found |= expr_mentions(cJSON_GetStringValue(knob), variable);
        for (size_t i = 0; cJSON_IsObject(knob) && i < COUNT_OF(keys); i++) {
            found |= expr_mentions(cJSON_GetStringValue(member(knob, keys[i])), variable);
        }
    }
    return found;
}

static bool reaches_code(const struct spec *spec, const char *variable)
{
    char *placeholder = xformat("{%s}", variable);
    bool reaches = spec->generate.count || shapes_a_knob(spec, variable);
    for (size_t i = 0; i < spec->flags.count; i++) {
        reaches |= strstr(spec->flags.items[i], placeholder) != NULL;
    }
    free(placeholder);
    return reaches;
}

static void add_key(struct interface *out, const struct spec *spec, size_t arg)
{
    const struct shape *shape = &spec->shapes[0].shape;
    for (size_t i = 0; i < shape->count; i++) {
        const char *name = shape->variables[i].name;
        if (!formula_is(arg_formula(spec, arg), name)) {
            continue;
        }
        strings_add(&out->told, name);
        // Under any other arg's name, the variable is also a macro.
        if (strcmp(spec->args[arg].name, name) == 0 && !reaches_code(spec, name)) {
            strings_add(&out->open, name);
            strings_add_owned(&out->open_spellings, xformat("shape.key[%zu]", out->key_count));
        }
    }
    *ARRAY_PUSH(out->keys, out->key_count) = arg;
}

void interface_read(struct interface *out, const struct spec *spec)
{
    *out = (struct interface){0};
    for (size_t arg = 0; arg < spec->arg_count; arg++) {
        if (is_key(spec, arg)) {
            add_key(out, spec, arg);
        }
    }
}

void interface_clear(struct interface *interface)
{
    free(interface->keys);
    strings_clear(&interface->told);
    strings_clear(&interface->open);
    strings_clear(&interface->open_spellings);
}

const char *interface_hidden_difference(const struct interface *interface, const struct shape *a,
                                        const struct shape *b)
{
    for (size_t i = 0; i < a->count; i++) {
        const char *name = a->variables[i].name;
        const int64_t *other = shape_get(b, name);
        if (!other ||
            (*other != a->variables[i].value && !strings_contain(&interface->told, name))) {
            return name;
        }
    }
    return NULL;
}
