#include "toolchain/cpu/export.h"

#include "toolchain/cpu/parameters.h"

static const char c_template[] = {
#include "toolchain/templates/export.c.in.inc"
};
static const char cxx_template[] = {
#include "toolchain/templates/export.cc.in.inc"
};

static void define_signature(const struct host *host, const struct settings *settings,
                             const struct entry_plan *plan, struct text *out)
{
    const struct spec *spec = host->spec;
    const char *result = host->task->is_check ? "int" : plan->result ? plan->result : "void";
    parameters_define(spec, settings, strcmp(plan->name, spec->entry) == 0, result, out);
    text_add(out, "#define TUNE_ARGUMENTS");
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        text_format(out, ", tune_%zu", i);
    }
    text_add(out, "\n");
}

char *export_source(const struct host *host, const struct settings *settings,
                    const struct language *language, const struct entry_plan *plan)
{
    struct text text = {0};
    text_format(&text, "#define TUNE_CALLEE %s\n#define TUNE_SYMBOL " ENTRY_EXPORT_PREFIX "%s\n",
                plan->callee, plan->name);
    if (language->id == LANGUAGE_CXX) {
        define_signature(host, settings, plan, &text);
    }
    text_add(&text, language->id == LANGUAGE_CXX ? cxx_template : c_template);
    return text_take(&text);
}
