#include "results/formats/t1.h"

#include <strings.h>

#include "space/spec/values.h"

static bool same_key(const char *found, const char *wanted)
{
    for (; *found; found++) {
        if (*found != '_' && strncasecmp(found, wanted++, 1) != 0) {
            return false;
        }
    }
    return !*wanted;
}

struct json t1_member(const struct json *object, const char *key)
{
    JSON_EACH(child, object) {
        if (child.key && same_key(child.key, key)) {
            return cJSON_IsNull(child.item) ? (struct json){.parent = object, .key = key} : child;
        }
    }
    return (struct json){.parent = object, .key = key};
}

static bool is_blank(const cJSON *item)
{
    return cJSON_IsNull(item) || cJSON_IsFalse(item) ||
           ((cJSON_IsObject(item) || cJSON_IsArray(item)) && !item->child);
}

void t1_note_unused(struct t1 *t1, const struct json *object, const char *const *used)
{
    JSON_EACH(child, object) {
        bool matters = child.key && !is_blank(child.item);
        for (const char *const *key = used; matters && *key; key++) {
            matters = !same_key(child.key, *key);
        }
        if (matters) {
            struct error path = {0};
            json_locate(&child, &path);
            strings_add_owned(&t1->unused, xstrndup(path.message, strlen(path.message) - 2));
        }
    }
}

bool t1_choice(const struct json *object, const char *key, const char *const *choices, size_t *out,
               struct error *err)
{
    struct json value = t1_member(object, key);
    if (!value.item || value_choice(object, value.key, choices, out, err)) {
        return true;
    }
    error_append(err, "; no other is supported");
    return false;
}

bool t1_formula(const struct t1 *t1, const struct json *value, struct text *out, struct error *err)
{
    static const char name[] = "ProblemSize";
    if (!json_require(value, err) || !value_expect_formula(value, err)) {
        return false;
    }
    struct short_text number = number_text(value->item->valuedouble);
    const char *rest = cJSON_IsString(value->item) ? value->item->valuestring : number.text;
    for (const char *found; t1->problem_size.length && (found = strstr(rest, name));) {
        text_format(out, "%.*s%s", (int)(found - rest), rest, t1->problem_size.data);
        rest = found + strlen(name);
    }
    text_add(out, rest);
    return true;
}
