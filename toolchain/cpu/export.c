#include "toolchain/cpu/export.h"

static const char c_template[] = {
#include "toolchain/templates/export.c.in.inc"
};
static const char cxx_template[] = {
#include "toolchain/templates/export.cc.in.inc"
};

// C++ picks an overload by these types, and the compiler may lack the 16-bit floats.
static const char *pointee(const struct spec_arg *arg)
{
    const struct element_info *info = &element_infos[arg->type];
    return info->is_real && info->size == 2 ? "unsigned short" : info->c_type;
}

static void define_signature(const struct spec *spec, const struct entry_plan *plan,
                             struct text *out)
{
    const struct spec_arg *returned =
        strcmp(plan->name, spec->entry) == 0 ? spec_returned(spec) : NULL;
    text_format(out, "#define TUNE_RESULT %s\n#define TUNE_PARAMETERS",
                returned       ? element_infos[returned->type].c_type
                : plan->result ? plan->result
                               : "void");
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        const struct spec_arg *arg = &spec->args[i];
        bool is_scalar = arg->role == ARG_SCALAR;
        text_format(out, "%s %s %stune_%zu", i ? "," : "",
                    is_scalar ? element_infos[arg->type].c_type : pointee(arg),
                    is_scalar ? "" : "*", i);
    }
    text_add(out, "\n#define TUNE_ARGUMENTS");
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        text_format(out, ", tune_%zu", i);
    }
    text_add(out, "\n");
}

char *export_source(const struct host *host, const struct language *language,
                    const struct entry_plan *plan)
{
    struct text text = {0};
    text_format(&text, "#define TUNE_CALLEE %s\n#define TUNE_SYMBOL " ENTRY_EXPORT_PREFIX "%s\n",
                plan->callee, plan->name);
    if (language->id == LANGUAGE_CXX) {
        define_signature(host->spec, plan, &text);
    }
    text_add(&text, language->id == LANGUAGE_CXX ? cxx_template : c_template);
    return text_take(&text);
}
