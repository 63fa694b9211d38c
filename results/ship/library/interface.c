#include "results/ship/library/interface.h"

#include "space/expr/expr.h"
#include "space/spec/args.h"

bool arg_follows_knobs(const struct spec_arg *arg)
{
    return arg->uses_knobs && (arg->role == ARG_SCALAR || arg->role == ARG_SCRATCH);
}

static bool is_callers_integer(const struct spec_arg *arg)
{
    return arg->role == ARG_SCALAR && !element_infos[arg->type].is_real && !arg->has_members &&
           !arg->uses_knobs;
}

bool arg_is_literal(const struct spec_arg *arg)
{
    return is_callers_integer(arg) && !arg->uses_shape;
}

void interface_add_integer(const struct spec *spec, size_t index, struct text *out)
{
    const struct spec_arg *arg = &spec->args[index];
    if (arg->into) {
        text_format(out, "((const char *)arg%zu - (const char *)arg%td) / %zu", index,
                    args_find(spec, arg->into) - spec->args, arg->layout.size);
    } else {
        text_format(out, "arg%zu", index);
    }
}

static void add_key(struct interface *out, const struct spec *spec, size_t arg,
                    const struct strings *open)
{
    const struct shape *shape = &spec->shapes[0].shape;
    for (size_t i = 0; i < shape->count; i++) {
        const char *name = shape->variables[i].name;
        if (!expr_is_name(spec->args[arg].amount, name) || strings_contain(&out->passed, name)) {
            continue;
        }
        strings_add(&out->passed, name);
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
        if (is_callers_integer(&spec->args[arg]) && spec->args[arg].uses_shape) {
            add_key(out, spec, arg, open);
        }
    }
}

void interface_clear(struct interface *interface)
{
    free(interface->keys);
    strings_clear(&interface->passed);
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
            (*other != a->variables[i].value && !strings_contain(&interface->passed, name))) {
            return name;
        }
    }
    return NULL;
}
