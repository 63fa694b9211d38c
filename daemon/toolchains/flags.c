// Compiler flags, with knobs in them.
#include <inttypes.h>

#include "daemon/toolchains/toolchain.h"

// `values` holds "NAME=value". Null unless `text` starts with one's "{NAME}".
static const char *find_value(const char *text, const struct strings *values)
{
    size_t length = strcspn(text + 1, "}=");
    for (size_t i = 0; *text == '{' && text[1 + length] == '}' && i < values->count; i++) {
        if (strncmp(values->items[i], text + 1, length) == 0 && values->items[i][length] == '=') {
            return values->items[i] + length + 1;
        }
    }
    return NULL;
}

// A flag that is nothing but a knob may stand for several, or for none.
static void add_expanded(const char *flag, const struct strings *values, struct strings *out)
{
    struct text expanded = {0};
    for (const char *at = flag; *at; at++) {
        const char *value = find_value(at, values);
        text_add_bytes(&expanded, value ? value : at, value ? strlen(value) : 1);
        at = value ? strchr(at, '}') : at;
    }
    bool is_knob = *flag && find_value(flag, values) && !strchr(flag, '}')[1];
    for (char *rest = expanded.data; rest;) {
        const char *word = strsep(&rest, is_knob ? " " : "");
        if (*word) {
            strings_add(out, word);
        }
    }
    text_clear(&expanded);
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

void toolchain_flags(const struct spec *spec, const struct space *space, const struct shape *shape,
                     const uint32_t *config, struct strings *out)
{
    struct strings values = {0};
    space_config_macros(space, config, &values);
    for (size_t i = 0; i < shape->count; i++) {
        const struct shape_variable *variable = &shape->variables[i];
        strings_add_owned(&values, xformat("%s=%" PRId64, variable->name, variable->value));
    }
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
