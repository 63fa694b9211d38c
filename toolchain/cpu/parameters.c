#include "toolchain/cpu/parameters.h"

#include "space/spec/type_knob.h"

// C++ picks an overload by what a pointer is to, and the compiler may lack the 16-bit floats.
static void define_type(const struct spec_arg *arg, const struct type_layout *layout, size_t index,
                        struct text *out)
{
    const struct element_info *first = &element_infos[layout->members[0].type];
    bool is_short_real = first->is_real && first->size == 2;
    text_add(out, "__extension__ typedef ");
    if ((arg->role == ARG_SCALAR && !arg->into) || arg->is_returned ||
        (layout->kind != TYPE_STRUCT && !is_short_real)) {
        text_add(out, layout->c_type);
    } else if (layout->kind == TYPE_NUMBER) {
        text_add(out, "unsigned short");
    } else {
        text_format(out, "struct { char tune_bytes[%zu]; }", layout->size);
    }
    text_format(out, " tune_type_%zu;\n", index);
}

void parameters_define(const struct spec *spec, const struct settings *settings, bool returns,
                       const char *otherwise, struct text *out)
{
    size_t count = spec_parameter_count(spec);
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        struct type_layout chosen = {0};
        if (arg->type_knob) {
            type_parse(element_infos[type_knob_choice(spec, arg, &settings->macros)].name, false,
                       &chosen, &(struct error){0});
        }
        define_type(arg, arg->type_knob ? &chosen : &arg->layout, i, out);
        type_clear(&chosen);
    }
    if (returns && spec_returned(spec)) {
        text_format(out, "#define TUNE_RESULT tune_type_%zu\n", count);
    } else {
        text_format(out, "#define TUNE_RESULT %s\n", otherwise);
    }
    text_format(out, "#define TUNE_PARAMETERS%s", count ? "" : " void");
    for (size_t i = 0; i < count; i++) {
        bool is_pointer = spec->args[i].role != ARG_SCALAR || spec->args[i].into;
        text_format(out, "%s tune_type_%zu %stune_%zu", i ? "," : "", i, is_pointer ? "*" : "", i);
    }
    text_add(out, "\n");
}
