#include "cli/dispatch/template.h"

struct template_field {
    const char *name;
    struct text *value;
};

static struct text *find(const struct fields *fields, const char *name, size_t length)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (strncmp(fields->items[i].name, name, length) == 0 && !fields->items[i].name[length]) {
            return fields->items[i].value;
        }
    }
    return NULL;
}

struct text *field(struct fields *fields, const char *name)
{
    struct text *value = find(fields, name, strlen(name));
    if (!value) {
        value = xcalloc(1, sizeof *value);
        text_add(value, "");
        *ARRAY_PUSH(fields->items, fields->count) = (struct template_field){name, value};
    }
    return value;
}

void fields_clear(struct fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        text_clear(fields->items[i].value);
        free(fields->items[i].value);
    }
    free(fields->items);
}

void template_fill(const char *template, const struct fields *fields, struct text *out)
{
    const char *at = template;
    for (const char *mark; (mark = strstr(at, "${")); at = strchr(mark, '}') + 1) {
        const struct text *value = find(fields, mark + 2, strcspn(mark + 2, "}"));
        text_add_bytes(out, at, mark - at);
        text_add(out, value ? value->data : "");
    }
    text_add(out, at);
}

void text_add_c_string(struct text *out, const char *string)
{
    text_add(out, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        bool is_plain = *at >= ' ' && *at <= '~' && !strchr("\"\\?", *at);
        text_format(out, is_plain ? "%c" : "\\%03o", *at);
    }
    text_add(out, "\"");
}
