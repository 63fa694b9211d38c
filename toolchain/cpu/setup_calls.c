#include "toolchain/cpu/setup_calls.h"

#include "base/file.h"
#include "toolchain/cpu/entry.h"
#include "toolchain/cpu/parameters.h"

// Each call sees the args by name: a buffer as `void *`, and a scalar as a copy.
static char *source_with_setup(const struct host *host)
{
    const struct spec *spec = host->spec;
    char *own = host_read(host, spec->setup);
    struct text text = {0};
    text_format(&text, "%s\n\n#include <stdbool.h>\n", own ? own : "");
    parameters_define(spec, &host->defaults, false, "void", &text);
    text_add(&text, "static void tune_setup(TUNE_PARAMETERS)\n{\n");
    for (size_t i = 0; i < spec_parameter_count(spec); i++) {
        text_format(&text, "    __typeof__(tune_%zu) %s __attribute__((unused)) = tune_%zu;\n", i,
                    spec->args[i].name, i);
    }
    for (size_t i = 0; i < spec->setup_calls.count; i++) {
        text_format(&text, "#line 1 \"setup.call[%zu]\"\n    %s;\n", i, spec->setup_calls.items[i]);
    }
    text_add(&text, "}\n");
    free(own);
    return text_take(&text);
}

static bool compile_others(const struct host *host, struct attempt *attempt,
                           const struct strings *sources, size_t first, struct strings *objects)
{
    bool ok = true;
    for (size_t i = first; ok && i < sources->count; i++) {
        ok = host_compile(host, attempt, &host->defaults, sources->items[i],
                          host_add_object(attempt, objects), NULL);
    }
    return ok;
}

char *setup_calls_compile(const struct host *host, struct attempt *attempt, struct strings *objects)
{
    const struct spec *spec = host->spec;
    char *text = source_with_setup(host);
    char *path = attempt_path(attempt, "setup.c");
    char *folder = path_folder(spec->setup);
    struct entry_plan plan = entry_plan_source(
        host, "tune_setup", path, text, spec->sources.count + spec->setup_sources.count == 1);
    bool ok = attempt_write(attempt, path, text) &&
              entry_compile(host, attempt, &host->defaults, &plan, path,
                            host_add_object(attempt, objects),
                            (const char *[]){"-iquote", folder, NULL}) &&
              compile_others(host, attempt, &spec->sources, 1, objects) &&
              compile_others(host, attempt, &spec->setup_sources, 0, objects);
    char *symbol = ok ? entry_symbol("tune_setup", &plan, 1) : NULL;
    entry_plan_clear(&plan);
    free(folder);
    free(path);
    free(text);
    return symbol;
}
