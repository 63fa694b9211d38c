// The fields that spell a library's signature.
#include "results/ship/library/template.h"
#include "space/spec/args.h"

// The header names a struct as the user's code does. Our own C has one that is laid out alike.
static char *value_type(const struct spec_arg *arg, size_t index, bool is_header)
{
    const struct type_layout *layout = &arg->layout;
    const struct element_info *element = &element_infos[layout->members[0].type];
    if (layout->kind == TYPE_NUMBER && !element->is_real) {
        return xformat("%s_t", element->name);
    }
    return layout->kind != TYPE_STRUCT ? xstrdup(layout->c_type)
           : is_header                 ? xstrdup(layout->name)
                                       : xformat("tune_type_%zu", index);
}

// Few compilers know the 16-bit floats, and callers have their own types for compound items.
static bool points_to_void(const struct type_layout *layout)
{
    const struct element_info *element = &element_infos[layout->members[0].type];
    return type_is_compound(layout) || (element->is_real && element->size == 2);
}

static void add_parameter(const struct spec *spec, size_t index, bool is_header, struct text *out)
{
    const struct spec_arg *arg = &spec->args[index];
    bool is_pointer = arg->role != ARG_SCALAR || arg->into;
    bool is_const = (arg->into ? args_find(spec, arg->into) : arg)->role == ARG_IN;
    char *type = value_type(arg, index, is_header);
    text_format(
        out, "%s\n    %s%s %sarg%zu /* %s%s */", out->length ? "," : "", is_const ? "const " : "",
        is_pointer && points_to_void(&arg->layout) ? "void" : type, is_pointer ? "*" : "", index,
        arg->name, arg_follows_knobs(arg) ? ": ignored, as the library provides it" : "");
    free(type);
}

static void declare_structs(const struct spec *spec, bool is_header, struct text *out)
{
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        const char *name = arg->layout.name;
        if (arg->layout.kind != TYPE_STRUCT || arg->into ||
            (arg->role != ARG_SCALAR && !arg->is_returned)) {
            continue;
        }
        if (!is_header) {
            text_format(out, "typedef %s tune_type_%zu;\n", arg->layout.c_type, i);
        } else if (text_starts_with(name, "struct ")) {
            text_format(out, "%s;\n", name);
        } else {
            text_format(out, "/* Define %s before you include this. */\n", name);
        }
    }
}

static void add_result(const struct library *library, bool is_header, struct text *out)
{
    const struct spec_arg *returned = spec_returned(library->spec);
    const struct variant *variant = library->variants;
    while (variant->shape_count == 0) {
        variant++;
    }
    char *type = returned && returned->layout.kind != TYPE_NUMBER
                     ? value_type(returned, library->spec->arg_count - 1, is_header)
                     : xstrdup(variant->result_type);
    text_add(out, type);
    free(type);
}

static void add_keys(const struct library *library, struct map *out)
{
    const struct spec *spec = library->spec;
    for (size_t i = 0; i < library->interface.key_count; i++) {
        size_t index = library->interface.keys[i];
        const struct spec_arg *arg = &spec->args[index];
        const char *comma = i ? ", " : "";
        char *type = arg->into ? xstrdup("int64_t") : value_type(arg, index, false);
        text_format(field(out, "KEY_PARAMETERS"), "%s\n    %s arg%zu /* %s */", i ? "," : "", type,
                    index, arg->name);
        text_format(field(out, "KEY_ARGUMENTS"), "%sarg%zu", comma, index);
        text_format(field(out, "KEY_NAMES"), "%s\"%s\"", comma, arg->name);
        text_add(field(out, "KEYS_OF_CALL"), comma);
        interface_add_integer(spec, index, field(out, "KEYS_OF_CALL"));
        free(type);
    }
    if (library->interface.key_count == 0) {
        text_add(field(out, "KEY_PARAMETERS"), "void");
        text_add(field(out, "KEY_ARGUMENTS"), "0");
        text_add(field(out, "KEY_NAMES"), "0");
        text_add(field(out, "KEYS_OF_CALL"), "0");
    }
}

void fields_add_signature(const struct library *library, bool is_header, struct map *out)
{
    const struct spec *spec = library->spec;
    text_add(field(out, "ENTRY"), spec->entry);
    declare_structs(spec, is_header, field(out, "STRUCTS"));
    add_result(library, is_header, field(out, "RESULT"));
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        add_parameter(spec, i, is_header, field(out, "PARAMETERS"));
        text_format(field(out, "ARGUMENTS"), "%sarg%zu", i ? ", " : "", i);
    }
    add_keys(library, out);
}

bool signature_is_portable(const struct spec *spec, struct error *err)
{
    const size_t WIDEST_BASELINE_VECTOR = 16;
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        if (arg->type_knob) {
            return error_input(err,
                               "the knob %s chooses the type of '%s', so no one signature suits "
                               "all variants: use the header that tune emit writes",
                               arg->type_knob, arg->name);
        }
        if (((arg->role == ARG_SCALAR && !arg->into) || arg->is_returned) &&
            arg->layout.align > WIDEST_BASELINE_VECTOR) {
            return error_input(err,
                               "'%s' is a wide vector passed by value, which differs between "
                               "processors: pass a pointer to it, or use tune best --cflags",
                               arg->name);
        }
    }
    return true;
}
