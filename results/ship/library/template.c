#include "results/ship/library/template.h"

struct text *field(struct map *fields, const char *name)
{
    union map_value *value = map_put(fields, name, strlen(name), NULL);
    if (!value->pointer) {
        value->pointer = xcalloc(1, sizeof(struct text));
        text_add(value->pointer, "");
    }
    return value->pointer;
}

static void free_text(void *text)
{
    text_clear(text);
    free(text);
}

void fields_clear(struct map *fields)
{
    map_clear(fields, free_text);
}

void template_fill(const char *template, const struct map *fields, struct text *out)
{
    const char *at = template;
    for (const char *mark; (mark = strstr(at, "${")); at = strchr(mark, '}') + 1) {
        const union map_value *value = map_find(fields, mark + 2, strcspn(mark + 2, "}"));
        text_add_bytes(out, at, mark - at);
        text_add(out, value ? ((const struct text *)value->pointer)->data : "");
    }
    text_add(out, at);
}
