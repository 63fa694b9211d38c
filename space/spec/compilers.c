#include "space/spec/compilers.h"

bool compilers_read(struct spec *spec, const struct json *root, struct error *err)
{
    const char *open = spec->compiler ? strchr(spec->compiler, '{') : NULL;
    if (!open) {
        return true;
    }
    struct json value = json_member(root, "compiler");
    struct json knobs = json_member(root, "knobs");
    size_t length = strcspn(open + 1, "}");
    spec->compiler_knob = xstrndup(open + 1, length);
    if (!open[1 + length] || strchr(open + 1, '{')) {
        return json_error(&value, err, "expected a program, or one knob in braces: \"{CC}\"");
    }
    return json_member(&knobs, spec->compiler_knob).item ||
           json_error(&value, err, "there is no knob '%s'", spec->compiler_knob);
}

size_t compilers_knob(const struct spec *spec, const struct space *space)
{
    size_t knob = 0;
    while (strcmp(space_knob_name(space, knob), spec->compiler_knob) != 0) {
        knob++;
    }
    return knob;
}

char *compilers_program(const struct spec *spec, const struct space *space, uint32_t choice)
{
    char *word = space_choice_word(space, compilers_knob(spec, space), choice);
    struct strings values = {0};
    strings_format(&values, "%s=%s", spec->compiler_knob, word);
    char *program = text_fill(spec->compiler, &values);
    strings_clear(&values);
    free(word);
    return program;
}

struct spec compilers_fix(const struct spec *spec, char *program)
{
    struct spec fixed = *spec;
    fixed.compiler = program;
    fixed.compiler_knob = NULL;
    return fixed;
}

void compilers_list_add(struct text *list, const char *program, const char *version)
{
    text_format(list, "%s%s: %s", list->length ? "; " : "", program, version);
}

char *compilers_list_find(const char *list, const char *program)
{
    char *label = xformat("; %s: ", program);
    char *entries = xformat("; %s; ", list);
    const char *entry = strstr(entries, label);
    const char *start = entry ? entry + strlen(label) : NULL;
    const char *end = start ? strstr(start, "; ") : NULL;
    char *version = end ? xstrndup(start, end - start) : xstrdup(list);
    free(entries);
    free(label);
    return version;
}

char *compilers_version_of(const char *list, const struct spec *spec, const struct space *space,
                           const uint32_t *config)
{
    if (!spec || !spec->compiler_knob) {
        return xstrdup(list);
    }
    char *program = compilers_program(spec, space, config[compilers_knob(spec, space)]);
    char *version = compilers_list_find(list, program);
    free(program);
    return version;
}
