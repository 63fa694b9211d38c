// Builds the function through which a worker calls a kernel.
#include "toolchain/cpu/entry.h"

// A set-up has the kernel's parameters, and returns nothing.
static void add_result(const struct spec *spec, const char *entry, struct strings *out)
{
    entry += text_starts_with(entry, ENTRY_EXPORT_PREFIX) ? strlen(ENTRY_EXPORT_PREFIX) : 0;
    const struct spec_arg *returned = strcmp(entry, spec->entry) == 0 ? spec_returned(spec) : NULL;
    const char *type = returned ? element_infos[returned->type].c_type : "void";
    strings_format(out, "-DRESULT=%s", type);
    strings_add_owned(
        out, returned ? xformat("-DKEEP_RESULT=*(%s*)args[%zu]=", type, spec->arg_count - 1)
                      : xstrdup("-DKEEP_RESULT="));
}

static void add_macros(const struct spec *spec, const char *entry, struct strings *out)
{
    size_t count = spec_parameter_count(spec);
    struct text parameters = {0};
    struct text arguments = {0};
    text_format(&parameters, "-DPARAMETERS=%s", count ? "" : "void");
    text_add(&arguments, "-DARGUMENTS=");
    for (size_t i = 0; i < count; i++) {
        const char *comma = i ? "," : "";
        const char *type = element_infos[spec->args[i].type].c_type;
        if (spec->args[i].role == ARG_SCALAR) {
            text_format(&parameters, "%s%s", comma, type);
            text_format(&arguments, "%s*(%s*)args[%zu]", comma, type, i);
        } else {
            text_format(&parameters, "%svoid*", comma);
            text_format(&arguments, "%sargs[%zu]", comma, i);
        }
    }
    strings_format(out, "-DENTRY=\"%s\"", entry);
    strings_add_owned(out, text_take(&parameters));
    strings_add_owned(out, text_take(&arguments));
}

bool host_compile_shim(const struct host *host, struct attempt *attempt, const char *entry,
                       const char *object)
{
    static const char shim[] = {
#include "toolchain/templates/shim.c.inc"
    };
    struct strings words = {0};
    strings_add(&words, "-O2");
    strings_add(&words, "-fPIC");
    strings_add(&words, "-pipe");
    add_macros(host->spec, entry, &words);
    if (host->task->is_check) {
        strings_split(&words, "-DRESULT=int,-DKEEP_RESULT=return,-DCALLER=int tune_check", ",");
    } else {
        add_result(host->spec, entry, &words);
        strings_add(&words, "-DCALLER=void tune_call");
    }
    char *source = attempt_path(attempt, "tune_call.c");
    bool ok = attempt_write(attempt, source, shim) &&
              host_compile_with(host, attempt, &languages[LANGUAGE_C], &words, source, object);
    strings_clear(&words);
    free(source);
    return ok;
}
