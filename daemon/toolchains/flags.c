// Compiler flags, with knobs in them.

#include "daemon/toolchains/toolchain.h"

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

void toolchain_flags(const struct spec *spec, const struct space *space, const struct shape *shape,
                     const uint32_t *config, struct strings *out)
{
    struct strings values = {0};
    toolchain_values(space, shape, config, &values);
    struct strings flags = {0};
    for (size_t i = 0; i < spec->flags.count; i++) {
        add_expanded(spec->flags.items[i], &values, &flags);
    }
    if (!chooses_optimisation(&flags) && !spec_is_for_gpu(spec)) {
        strings_add(out, "-O3");
    }
    strings_add_all(out, &flags);
    if (spec->uses_threads && !strings_contain(&flags, "-fopenmp")) {
        strings_add(out, "-fopenmp");
    }
    strings_clear(&flags);
    strings_clear(&values);
}
