// Compiler flags, with knobs in them.

#include "toolchain/toolchain.h"

// A flag that is nothing but a knob may stand for several, or for none.
static void add_expanded(const char *flag, const struct strings *values, struct strings *out)
{
    char *expanded = text_fill(flag, values);
    bool is_knob = *flag == '{' && strcmp(flag, expanded) != 0 && !strchr(flag, '}')[1];
    for (char *rest = expanded; rest;) {
        const char *word = strsep(&rest, is_knob ? " " : "");
        if (*word) {
            strings_add(out, word);
        }
    }
    free(expanded);
}

static bool chooses_optimisation(const struct strings *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (text_starts_with(flags->items[i], "-O")) {
            return true;
        }
    }
    return false;
}

void toolchain_values(const struct space *space, const struct shape *shape, const uint32_t *config,
                      struct strings *out)
{
    space_config_macros(space, config, out);
    shape_words(shape, out);
}

static bool passes_next_on(const char *flag)
{
    return strcmp(flag, "-mllvm") == 0 || text_starts_with(flag, "-X");
}

// An option and its value may be two flags, as in "--param", "x={N}". They stay together.
static size_t option_length(const struct strings *flags, size_t first)
{
    const char *flag = flags->items[first];
    const char *next = flags->items[first + 1];
    bool takes_word = strcmp(flag, "--param") == 0 || strcmp(flag, "-include") == 0 ||
                      (strlen(flag) == 2 && strchr("DUI", flag[1]));
    return next && (passes_next_on(flag) || takes_word || !strchr("-{", *next)) ? 2 : 1;
}

// Appends the spec's flags or, with `only_chosen`, those that vary, after any -O3 that they need.
static void expand_flags(const struct spec *spec, const struct space *space,
                         const struct shape *shape, const uint32_t *config, bool only_chosen,
                         struct strings *out)
{
    const struct strings *flags = &spec->flags;
    struct strings values = {0};
    struct strings kept = {0};
    struct strings dropped = {0};
    toolchain_values(space, shape, config, &values);
    for (size_t i = 0, length; i < flags->count; i += length) {
        length = option_length(flags, i);
        bool varies = strchr(flags->items[i], '{') || strchr(flags->items[i + length - 1], '{');
        for (size_t j = i; j < i + length; j++) {
            add_expanded(flags->items[j], &values, varies || !only_chosen ? &kept : &dropped);
        }
    }
    if (!chooses_optimisation(&kept) && !chooses_optimisation(&dropped) &&
        spec_backend(spec)->needs_optimisation) {
        strings_add(out, "-O3");
    }
    strings_add_all(out, &kept);
    if (!only_chosen && spec->threads && !strings_contain(&kept, "-fopenmp")) {
        strings_add(out, "-fopenmp");
    }
    strings_clear(&dropped);
    strings_clear(&kept);
    strings_clear(&values);
}

void toolchain_flags(const struct spec *spec, const struct space *space, const struct shape *shape,
                     const uint32_t *config, struct strings *out)
{
    expand_flags(spec, space, shape, config, false, out);
}

void toolchain_chosen_flags(const struct spec *spec, const struct space *space,
                            const struct shape *shape, const uint32_t *config, struct strings *out)
{
    expand_flags(spec, space, shape, config, true, out);
}

static bool is_native(const char *flag)
{
    return strcmp(flag, "-march=native") == 0 || strcmp(flag, "-mcpu=native") == 0;
}

// As in gcc itself, the last -march counts, and all other -m options override what it implies.
void toolchain_resolve_native(const struct strings *flags, const struct strings *meaning,
                              bool is_remote, struct strings *out)
{
    bool native = false;
    for (size_t i = 0; i < flags->count; i++) {
        native =
            is_native(flags->items[i]) || (native && !text_starts_with(flags->items[i], "-march="));
    }
    if (native) {
        strings_add_all(out, meaning);
    }
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        bool replaced = is_native(flag) || (native && text_starts_with(flag, "-march=")) ||
                        (is_remote && strcmp(flag, "-mtune=native") == 0);
        if (!replaced) {
            strings_add(out, flag);
        }
    }
}

void toolchain_drop_foreign_flags(struct strings *flags, const char *abi)
{
    struct strings kept = {0};
    for (size_t i = 0; i < flags->count; i++) {
        if (text_starts_with(abi, "x86_64") ||
            !text_starts_with(flags->items[i], FLAG_VECTOR_WIDTH)) {
            strings_add(&kept, flags->items[i]);
        }
    }
    strings_clear(flags);
    *flags = kept;
}
