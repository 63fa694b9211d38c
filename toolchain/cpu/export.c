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
    text_add(out, "#define TUNE_ARGUMENTS ");
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        text_format(out, ", tune_%zu", i);
    }
    text_add(out, "\n");
}

static void define_parameters(const struct settings *settings, const struct entry_plan *plan,
                              struct text *out)
{
    for (size_t i = 0; i < settings->macros.count; i++) {
        const char *macro = settings->macros.items[i];
        char *name = xstrndup(macro, strcspn(macro, "="));
        if (strings_contain(&plan->parameters, name)) {
            text_format(out, "#define %s %s\n", name, macro + strlen(name) + 1);
        }
        free(name);
    }
}

char *export_source(const struct host *host, const struct settings *settings,
                    const struct language *language, const struct entry_plan *plan)
{
    struct text text = {0};
    text_format(&text, "#define TUNE_CALLEE %s\n#define TUNE_SYMBOL " ENTRY_EXPORT_PREFIX "%s\n",
                plan->callee, plan->name);
    if (language->id == LANGUAGE_CXX) {
        define_parameters(settings, plan, &text);
        define_signature(host, settings, plan, &text);
    }
    text_add(&text, language->id == LANGUAGE_CXX ? cxx_template : c_template);
    for (size_t i = 0;
         language->id == LANGUAGE_C && !settings->keeps_unused && i < plan->kept.count; i++) {
        text_format(&text, "extern __typeof__(%s) %s __attribute__((__externally_visible__));\n",
                    plan->kept.items[i], plan->kept.items[i]);
    }
    return text_take(&text);
}
