#include "results/ship/build_flags.h"

#include <unistd.h>

#include "base/file.h"
#include "base/machine/cpu.h"
#include "space/spec/compilers.h"
#include "toolchain/cpu/language.h"
#include "toolchain/toolchain.h"

static char *absolute_folder(const struct spec *spec)
{
    char *real = realpath(spec->folder, NULL);
    return real ? real : xstrdup(spec->folder);
}

// What follows the option in the flag at `*index`, or else the next flag, to which it then moves.
static const char *option_value(const struct strings *flags, size_t *index, const char *option)
{
    const char *rest = flags->items[*index] + strlen(option);
    return *rest || *index + 1 == flags->count ? rest : flags->items[++*index];
}

static void add_from_flags(const struct strings *flags, const char *folder, struct strings *out)
{
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (text_starts_with(flag, "-l") || text_starts_with(flag, "-L")) {
            const char *value = option_value(flags, &i, "-l");
            char *word = flag[1] == 'L' ? path_join(folder, value) : xstrdup(value);
            strings_format(out, "%.2s%s", flag, word);
            if (flag[1] == 'L') {
                strings_format(out, "-Wl,-rpath,%s", word);
            }
            free(word);
        } else if (text_starts_with(flag, "-Wl,") || strcmp(flag, "-pthread") == 0 ||
                   (text_starts_with(flag, "-fopenmp") && strcmp(flag, "-fopenmp-simd") != 0)) {
            strings_add(out, flag);
        }
    }
}

static void add_library(const char *library, const char *folder, struct strings *out)
{
    if (!spec_library_is_file(library)) {
        strings_format(out, "-l%s", library);
        return;
    }
    char *path = path_join(folder, library);
    strings_add(out, path);
    if (strstr(path_name(path), ".so")) {
        char *home = path_folder(path);
        strings_format(out, "-Wl,-rpath,%s", home);
        free(home);
    }
    free(path);
}

static void add_runtime(const struct language *language, struct strings *out)
{
    if (language && language->runtime) {
        strings_add_unique(out, language->runtime);
    }
}

void build_flags_to_link(const struct spec *spec, const struct strings *flags, struct strings *out)
{
    char *folder = absolute_folder(spec);
    add_from_flags(flags, folder, out);
    for (size_t i = 0; i < spec->libraries.count; i++) {
        add_library(spec->libraries.items[i], folder, out);
    }
    add_runtime(language_named(spec->language), out);
    for (size_t i = 0; i < spec->sources.count; i++) {
        add_runtime(language_of_file(spec->sources.items[i]), out);
    }
    strings_add(out, "-lm");
    free(folder);
}

// The option that `flag` starts with, if it takes a path. Else null.
static const char *path_option(const char *flag)
{
    static const char *const options[] = {"-I",         "-iquote",  "-isystem",
                                          "-idirafter", "-include", "-imacros"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (text_starts_with(flag, options[i])) {
            return options[i];
        }
    }
    return NULL;
}

// A header that is not beside the spec, such as "-include stdint.h", is left to the compiler.
static void add_path(const char *option, const char *folder, const char *path, struct strings *out)
{
    char *absolute = path_join(folder, path);
    strings_format(out, "%s%s", option, access(absolute, F_OK) == 0 ? absolute : path);
    free(absolute);
}

// Appends the flags, with the paths of headers and their folders made absolute.
static void resolve_paths(const struct spec *spec, const struct strings *flags, struct strings *out)
{
    char *folder = absolute_folder(spec);
    for (size_t i = 0; i < flags->count; i++) {
        const char *option = path_option(flags->items[i]);
        if (option) {
            add_path(option, folder, option_value(flags, &i, option), out);
        } else {
            strings_add(out, flags->items[i]);
        }
    }
    free(folder);
}

// The compiler's defaults, spelt out, undo the usual flags of a build that change what code means.
static void add_defaults(const struct spec *spec, const struct strings *flags, const char *abi,
                         struct strings *out)
{
    static const char *const defaults[] = {"-fno-openmp", "-fno-short-enums", "-fno-lto",
                                           "-UNDEBUG"};
    const struct language *language = language_named(spec->language);
    for (size_t i = 0; language && i < COUNT_OF(defaults); i++) {
        strings_add(out, defaults[i]);
    }
    if (language && !strings_contain(flags, "-Ofast")) { // In gcc it would override a later -Ofast.
        strings_add(out, "-fno-fast-math");
    }
    if (language && language->id != LANGUAGE_FORTRAN && cpu_family_of(abi)) {
        strings_add(out, text_starts_with(abi, "x86_64") ? "-fsigned-char" : "-funsigned-char");
    }
}

void build_flags_to_compile(const struct spec *spec, const struct strings *flags, const char *abi,
                            struct strings *out)
{
    struct strings kept = {0};
    add_defaults(spec, flags, abi, &kept);
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (text_starts_with(flag, "-l") || text_starts_with(flag, "-L")) {
            option_value(flags, &i, "-l");
        } else if (!text_starts_with(flag, "-Wl,")) {
            strings_add(&kept, flag);
        }
    }
    for (size_t i = 0; i < spec->includes.count; i++) {
        strings_format(&kept, "-I%s", spec->includes.items[i]);
    }
    resolve_paths(spec, &kept, out);
    strings_clear(&kept);
}

void build_flags_note_compiler(struct query *query, const struct answer *answer,
                               const struct pick *pick)
{
    const struct spec *spec = answer->spec;
    if (spec && spec->compiler_knob) {
        char *program = compilers_program(spec, answer->space,
                                          pick->choices[compilers_knob(spec, answer->space)]);
        query_note(query, xformat("the knob %s chose the compiler: build it with %s",
                                  spec->compiler_knob, program));
        free(program);
    }
}

static bool has_knob_flags(const struct spec *spec)
{
    for (size_t i = 0; spec && i < spec->flags.count; i++) {
        if (strchr(spec->flags.items[i], '{')) {
            return true;
        }
    }
    return false;
}

bool build_flags_of_knobs(const struct query *query, const struct answer *answer,
                          const struct pick *pick, struct strings *out, struct error *err)
{
    if (!has_knob_flags(answer->spec)) {
        return true;
    }
    if (!query->kernel.spec) {
        return error_input(err,
                           "knobs choose some of %s's compiler flags: give its spec, not its name",
                           answer->kernel);
    }
    struct strings flags = {0};
    toolchain_chosen_flags(answer->spec, answer->space, &answer->shape, pick->choices, &flags);
    resolve_paths(answer->spec, &flags, out);
    strings_clear(&flags);
    return true;
}
