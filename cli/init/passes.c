#include "cli/init/passes.h"

enum {
    COMPILER_TIMEOUT_S = 60,
    COMPILER_MEMORY_GIB = 4,
};

static bool has_default_branch(const struct open_macro *macro)
{
    return macro->in_condition && macro->value != 0;
}

// A macro does not expand within itself, so an #if takes this for the default.
static char *default_marker(const struct open_macro *macro)
{
    return xformat("(%s*0+%lld)", macro->name, (long long)macro->value);
}

static char *definition_in(enum pass pass, const struct open_macro *macro)
{
    if (pass == PASS_CHECK) {
        return xstrdup(macro->in_condition ? "1" : "4");
    }
    return pass == PASS_BY_DEFAULT && has_default_branch(macro) ? default_marker(macro)
                                                                : xstrdup(macro->name);
}

bool pass_run(const struct macro_survey *survey, const struct strings *command, enum pass pass,
              struct process_result *result, struct error *err)
{
    static char *const plain_messages[] = {"LC_ALL=C", NULL};
    struct strings argv = {0};
    strings_add_all(&argv, command);
    strings_add(&argv, pass == PASS_CHECK ? "-fsyntax-only" : "-E");
    for (size_t i = 0; i < survey->count; i++) {
        const struct open_macro *macro = &survey->macros[i];
        if (pass != PASS_CHECK || !macro->has_default) {
            char *value = definition_in(pass, macro);
            strings_format(&argv, "-D%s=%s", macro->name, value);
            free(value);
        }
    }
    const struct process_options options = {
        .argv = argv.items,
        .environment = plain_messages,
        .memory_limit = (uint64_t)COMPILER_MEMORY_GIB << 30,
        .output_limit = LARGEST_SOURCE,
        .ends_at_limit = true,
        .timeout_s = COMPILER_TIMEOUT_S,
    };
    bool ok =
        process_run(&options, result, err) ||
        error_wrap(err, "a compiler is needed to read the source: install gcc, or g++ for C++");
    strings_clear(&argv);
    return ok &&
           (!(result->timed_out || result->truncated) ||
            error_input(err, "the source takes the compiler over %d s, or expands to over %d MiB",
                        COMPILER_TIMEOUT_S, LARGEST_SOURCE >> 20));
}

// Blanks all but the name in each of the macro's markers.
static void restore_name(char *code, const struct open_macro *macro)
{
    char *marker = default_marker(macro);
    size_t kept = 1 + strlen(macro->name);
    for (char *at = code; (at = strstr(at, marker));) {
        *at = ' ';
        memset(at + kept, ' ', strlen(marker) - kept);
    }
    free(marker);
}

bool pass_run_by_default(struct macro_survey *survey, const struct strings *command,
                         struct error *err)
{
    bool differs = false;
    for (size_t i = 0; i < survey->count; i++) {
        differs |= has_default_branch(&survey->macros[i]);
    }
    if (!differs) {
        return true;
    }
    struct process_result result = {0};
    bool ok = pass_run(survey, command, PASS_BY_DEFAULT, &result, err);
    survey->by_default = text_take(&result.output);
    for (size_t i = 0; i < survey->count; i++) {
        restore_name(survey->by_default, &survey->macros[i]);
    }
    process_result_clear(&result);
    return ok;
}
