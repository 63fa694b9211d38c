#include "results/ship/library/template.h"

struct text *field(struct map *fields, const char *name)
{
    union map_value *value = map_put(fields, name, strlen(name), NULL);
    if (!value->pointer) {
        value->pointer = xcalloc(1, sizeof(struct text));
        text_add(value->pointer, "");
    }
    return value->pointer;
}

static void free_text(void *text)
{
    text_clear(text);
    free(text);
}

void fields_clear(struct map *fields)
{
    map_clear(fields, free_text);
}

void template_fill(const char *template, const struct map *fields, struct text *out)
{
    const char *at = template;
    for (const char *mark; (mark = strstr(at, "${")); at = strchr(mark, '}') + 1) {
        const union map_value *value = map_find(fields, mark + 2, strcspn(mark + 2, "}"));
        text_add_bytes(out, at, mark - at);
        text_add(out, value ? ((const struct text *)value->pointer)->data : "");
    }
    text_add(out, at);
}

// Few compilers know the 16-bit floats, so their buffers have no type.
static void add_parameter(const struct spec *spec, size_t index, struct text *out)
{
    const struct spec_arg *arg = &spec->args[index];
    const struct element_info *type = &element_infos[arg->type];
    bool is_buffer = arg->role != ARG_SCALAR;
    text_format(out, "%s\n    %s", out->length ? "," : "", arg->role == ARG_IN ? "const " : "");
    if (!type->is_real) {
        text_format(out, "%s_t", type->name);
    } else {
        text_add(out, is_buffer && type->size == 2 ? "void" : type->c_type);
    }
    text_format(out, " %sarg%zu /* %s%s */", is_buffer ? "*" : "", index, arg->name,
                arg_follows_knobs(arg) ? ": ignored, as the library provides it" : "");
}

static const char *result_type(const struct library *library)
{
    const struct variant *variant = library->variants;
    while (variant->shape_count == 0) {
        variant++;
    }
    return variant->result_type;
}

void fields_add_signature(const struct library *library, struct map *out)
{
    const struct spec *spec = library->spec;
    text_add(field(out, "ENTRY"), spec->entry);
    text_add(field(out, "RESULT"), result_type(library));
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        add_parameter(spec, i, field(out, "PARAMETERS"));
        text_format(field(out, "ARGUMENTS"), "%sarg%zu", i ? ", " : "", i);
    }
    for (size_t i = 0; i < library->interface.key_count; i++) {
        size_t arg = library->interface.keys[i];
        add_parameter(spec, arg, field(out, "KEY_PARAMETERS"));
        text_format(field(out, "KEY_ARGUMENTS"), "%sarg%zu", i ? ", " : "", arg);
        text_format(field(out, "KEY_NAMES"), "%s\"%s\"", i ? ", " : "", spec->args[arg].name);
    }
    if (library->interface.key_count == 0) {
        text_add(field(out, "KEY_PARAMETERS"), "void");
        text_add(field(out, "KEY_ARGUMENTS"), "0");
        text_add(field(out, "KEY_NAMES"), "0");
    }
}
