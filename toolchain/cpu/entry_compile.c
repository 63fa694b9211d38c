// Compiles a source as its plan says.
#include "toolchain/cpu/export.h"

// A variable that only the dropped functions set must not turn into a constant.
static void drop_unused(const struct compiler *compiler, const struct entry_plan *plan,
                        bool is_alone, struct strings *words)
{
    if (plan->drops_main) {
        strings_add(words, "-Dmain(...)=static __attribute__((unused)) tune_main(__VA_ARGS__)");
        strings_add(words, "-w");
    }
    if (!compiler->is_clang && (plan->drops_main || is_alone)) {
        strings_add(words, "-fno-ipa-reference-addressable");
    }
    if (!compiler->is_clang && is_alone) {
        strings_add(words, "-fwhole-program");
    }
}

// The user's source comes in by -include, so that messages name it as they otherwise would.
static char *write_export(const struct host *host, struct attempt *attempt,
                          const struct settings *settings, const struct entry_plan *plan,
                          const struct language *language)
{
    char *path = xformat("%s/" ENTRY_EXPORT_PREFIX "%s.%s", attempt->folder, plan->name,
                         language->extensions[0]);
    char *text = export_source(host, settings, language, plan);
    if (!attempt_write(attempt, path, text)) {
        xstrset(&path, NULL);
    }
    free(text);
    return path;
}

bool entry_compile(const struct host *host, struct attempt *attempt,
                   const struct settings *settings, const struct entry_plan *plan,
                   const char *source, const char *object, const char *const *extra)
{
    const struct language *language = host_language_of(host, source);
    struct strings words = {0};
    for (; extra && *extra; extra++) {
        strings_add(&words, *extra);
    }
    drop_unused(&host->compilers[language->id], plan, plan->is_alone && !settings->keeps_unused,
                &words);
    char *export = NULL;
    if (plan->name) {
        for (size_t i = 0; i < plan->parameters.count; i++) {
            strings_format(&words, "-U%s", plan->parameters.items[i]);
        }
        strings_add(&words, "-include");
        strings_add(&words, source);
        source = export = write_export(host, attempt, settings, plan, language);
    }
    bool ok = source && host_compile(host, attempt, settings, source, object,
                                     (const char *const *)words.items);
    free(export);
    strings_clear(&words);
    return ok;
}
