#include "toolchain/cpu/shim.h"

#include "space/spec/args.h"
#include "toolchain/cpu/entry.h"
#include "toolchain/cpu/parameters.h"

enum {
    WIDEST_USUAL_REGISTER = 16
};

static void define_arguments(const struct spec *spec, struct text *out)
{
    text_add(out, "#define TUNE_ARGUMENTS");
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        const struct spec_arg *arg = &spec->args[i];
        text_add(out, i ? ", " : " ");
        if (arg->into) {
            text_format(out, "(tune_type_%zu *)args[%td] + *(__INT64_TYPE__ *)args[%zu]", i,
                        args_find(spec, arg->into) - spec->args, i);
        } else if (arg->role == ARG_SCALAR) {
            text_format(out, "*(tune_type_%zu *)args[%zu]", i, i);
        } else {
            text_format(out, "args[%zu]", i);
        }
    }
    text_add(out, "\n");
}

// Whether a wide vector travels in a register depends on the instruction sets.
static void add_options(const struct spec *spec, const struct settings *settings,
                        struct strings *out)
{
    bool has_wide_value = false;
    for (size_t i = 0; i < spec->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        has_wide_value |= (arg->role == ARG_SCALAR || arg->is_returned) &&
                          arg->layout.align > WIDEST_USUAL_REGISTER;
    }
    strings_split(out, "-O2 -fPIC -pipe -w", " ");
    for (size_t i = 0; has_wide_value && i < settings->flags.count; i++) {
        const char *flag = settings->flags.items[i];
        if (text_starts_with(flag, "-m") && strcmp(flag, "-mllvm") != 0) {
            strings_add(out, flag);
        }
    }
}

// A set-up has the kernel's parameters, and returns nothing.
char *shim_source(const struct host *host, const struct settings *settings, const char *symbol,
                  struct strings *options)
{
    static const char template[] = {
#include "toolchain/templates/shim.c.in.inc"
    };
    const struct spec *spec = host->spec;
    bool is_check = host->task->is_check;
    const char *name =
        symbol + (text_starts_with(symbol, ENTRY_EXPORT_PREFIX) ? strlen(ENTRY_EXPORT_PREFIX) : 0);
    bool returns = spec_returned(spec) && strcmp(name, spec->entry) == 0;
    struct text text = {0};
    text_format(&text, "#include <stdbool.h>\n#define TUNE_SYMBOL \"%s\"\n#define TUNE_CALLER %s\n",
                symbol, is_check ? "int tune_check" : "void tune_call");
    parameters_define(spec, settings, returns, is_check ? "int" : "void", &text);
    define_arguments(spec, &text);
    text_format(&text, "#define TUNE_KEEP_RESULT%s", is_check ? " return" : "");
    if (returns) {
        text_format(&text, " *(TUNE_RESULT *)args[%zu] =", spec->arg_count - 1);
    }
    text_format(&text, "\n%s", template);
    add_options(spec, settings, options);
    return text_take(&text);
}
