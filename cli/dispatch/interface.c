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

const cJSON *arg_member(const struct spec *spec, size_t arg, const char *key)
{
    return member(cJSON_GetArrayItem(member(spec->document, "args"), (int)arg), key);
}

const char *arg_formula(const struct spec *spec, size_t arg)
{
    return cJSON_GetStringValue(
        arg_member(spec, arg, spec->args[arg].role == ARG_SCALAR ? "value" : "size"));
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

static bool is_callers_integer(const struct spec *spec, size_t arg)
{
    return spec->args[arg].role == ARG_SCALAR && !element_infos[spec->args[arg].type].is_real &&
           !arg_follows_knobs(spec, arg);
}

bool arg_is_literal(const struct spec *spec, size_t arg)
{
    const struct shape *shape = &spec->shapes[0].shape;
    bool uses_shape = false;
    for (size_t i = 0; i < shape->count; i++) {
        uses_shape |= expr_mentions(arg_formula(spec, arg), shape->variables[i].name);
    }
    return !uses_shape && is_callers_integer(spec, arg);
}

static void add_key(struct interface *out, const struct spec *spec, size_t arg,
                    const struct strings *open)
{
    const struct shape *shape = &spec->shapes[0].shape;
    for (size_t i = 0; i < shape->count; i++) {
        const char *name = shape->variables[i].name;
        if (!formula_is(arg_formula(spec, arg), name) || strings_contain(&out->told, name)) {
            continue;
        }
        strings_add(&out->told, name);
        if (!open || strings_contain(open, name)) {
            strings_add(&out->open, name);
            strings_add_owned(&out->open_spellings, xformat("shape.key[%zu]", out->key_count));
        }
    }
    *ARRAY_PUSH(out->keys, out->key_count) = arg;
}

void interface_read(struct interface *out, const struct spec *spec, const struct strings *open)
{
    *out = (struct interface){0};
    for (size_t arg = 0; arg < spec->arg_count; arg++) {
        if (is_callers_integer(spec, arg) && !arg_is_literal(spec, arg)) {
            add_key(out, spec, arg, open);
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
