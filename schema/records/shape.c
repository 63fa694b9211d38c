#include "schema/records/shape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

void shape_set(struct shape *shape, const char *name, int64_t value)
{
    size_t at = 0;
    while (at < shape->count && strcmp(shape->variables[at].name, name) < 0) {
        at++;
    }
    if (at == shape->count || strcmp(shape->variables[at].name, name) != 0) {
        shape->variables = array_grow(shape->variables, shape->count, sizeof *shape->variables);
        memmove(&shape->variables[at + 1], &shape->variables[at],
                (shape->count++ - at) * sizeof *shape->variables);
        shape->variables[at].name = xstrdup(name);
    }
    shape->variables[at].value = value;
}

const int64_t *shape_get(const struct shape *shape, const char *name)
{
    for (size_t i = 0; i < shape->count; i++) {
        if (strcmp(shape->variables[i].name, name) == 0) {
            return &shape->variables[i].value;
        }
    }
    return NULL;
}

struct shape shape_copy(const struct shape *shape)
{
    struct shape copy = {0};
    for (size_t i = 0; i < shape->count; i++) {
        shape_set(&copy, shape->variables[i].name, shape->variables[i].value);
    }
    return copy;
}

bool shape_equal(const struct shape *a, const struct shape *b)
{
    return a->count == b->count && shape_includes(a, b);
}

bool shape_includes(const struct shape *whole, const struct shape *part)
{
    for (size_t i = 0; i < part->count; i++) {
        const int64_t *value = shape_get(whole, part->variables[i].name);
        if (!value || *value != part->variables[i].value) {
            return false;
        }
    }
    return true;
}

void shape_clear(struct shape *shape)
{
    for (size_t i = 0; i < shape->count; i++) {
        free(shape->variables[i].name);
    }
    free(shape->variables);
    *shape = (struct shape){0};
}

static bool parse_assignment(struct shape *shape, const char *assignment)
{
    char name[128];
    int value_at = 0;
    if (sscanf(assignment, " %127[^= \t] =%n", name, &value_at) != 1 || !value_at) {
        return false;
    }
    char *end;
    errno = 0;
    int64_t value = strtoll(assignment + value_at, &end, 10);
    if (errno || end == assignment + value_at || end[strspn(end, " \t\r\n")] ||
        !text_is_identifier(name)) {
        return false;
    }
    shape_set(shape, name, value);
    return true;
}

bool shape_parse(struct shape *shape, const char *text, struct error *err)
{
    char *copy = xstrdup(text);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        const char *assignment = strsep(&rest, ",");
        ok = !assignment[strspn(assignment, " \t")] || parse_assignment(shape, assignment) ||
             error_input(err, "shape '%s': expected NAME=INTEGER, as in M=64,N=64, found '%s'",
                         text, assignment);
    }
    free(copy);
    return ok;
}

bool shape_read(struct shape *shape, const struct json *object, struct error *err)
{
    if (!json_expect_object(object, NULL, err)) {
        return false;
    }
    JSON_EACH(member, object) {
        int64_t value = 0;
        if (!text_is_identifier(member.key)) {
            return json_error(&member, err, "a shape variable's name must be a C identifier");
        }
        if (!json_get_integer(&member, &value, err)) {
            return false;
        }
        shape_set(shape, member.key, value);
    }
    return true;
}

bool shape_from_json(struct shape *shape, const char *json, struct error *err)
{
    cJSON *document = json_parse(json, strlen(json), err);
    const struct json root = json_root(document);
    bool ok = document && shape_read(shape, &root, err);
    cJSON_Delete(document);
    return ok;
}

void shape_words(const struct shape *shape, struct strings *out)
{
    for (size_t i = 0; i < shape->count; i++) {
        const struct shape_variable *variable = &shape->variables[i];
        strings_format(out, "%s=%" PRId64, variable->name, variable->value);
    }
}

char *shape_text(const struct shape *shape)
{
    struct strings words = {0};
    shape_words(shape, &words);
    char *text = strings_join(&words, ",");
    strings_clear(&words);
    return text;
}

char *shape_json(const struct shape *shape)
{
    struct text text = {0};
    json_open(&text, NULL, '{');
    for (size_t i = 0; i < shape->count; i++) {
        json_put_integer(&text, shape->variables[i].name, shape->variables[i].value);
    }
    json_close(&text, '}');
    return text_take(&text);
}

char *shape_json_text(const char *json)
{
    struct error ignored;
    struct shape shape = {0};
    shape_from_json(&shape, json, &ignored);
    char *text = shape_text(&shape);
    shape_clear(&shape);
    return text;
}
