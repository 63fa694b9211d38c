#include "base/json.h"

#include <math.h>

#include "base/map.h"

// cJSON stops at the bracket of a list, and just after that of an object.
static bool ends_after_comma(const char *text, const char *fault)
{
    const char *at = fault > text && fault[-1] == '}' ? fault - 1 : fault;
    if (*at != ']' && *at != '}') {
        return false;
    }
    while (at > text && strchr(" \t\r\n", at[-1])) {
        at--;
    }
    return at > text && at[-1] == ',';
}

static void report_syntax(const char *text, const char *fault, const char *end, struct error *err)
{
    size_t line = 1;
    size_t column = 1;
    char before = '\0';
    for (const char *at = text; at < fault; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
        before = strchr(" \t\r\n", *at) ? before : *at;
    }
    const char *hint = "";
    if (!before && fault + strspn(fault, " \t\r\n") >= end) {
        hint = ": it is empty";
    } else if (ends_after_comma(text, fault)) {
        hint = ": remove the comma before the bracket";
    } else if (*fault == '/' || *fault == '#' || before == '/' || before == '#') {
        hint = ": JSON has no comments";
    } else if (*fault == '\'' || before == '\'') {
        hint = ": strings take double quotes";
    }
    error_set(err, ERROR_INPUT, "line %zu, column %zu: not valid JSON%s", line, column, hint);
}

cJSON *json_parse(const char *text, size_t length, struct error *err)
{
    const char *stop = text;
    const char *end = text + length;
    cJSON *root = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    while (root && stop < end && *stop && strchr(" \t\r\n", *stop)) {
        stop++;
    }
    if (root && stop == end) {
        return root;
    }
    cJSON_Delete(root);
    struct text ended = {0};
    text_add_bytes(&ended, text, length);
    report_syntax(ended.data, ended.data + (stop - text), ended.data + length, err);
    text_clear(&ended);
    return NULL;
}

struct json json_root(const cJSON *item)
{
    return (struct json){.item = item};
}

struct json json_member(const struct json *object, const char *key)
{
    const cJSON *item =
        cJSON_IsObject(object->item) ? cJSON_GetObjectItemCaseSensitive(object->item, key) : NULL;
    return (struct json){.item = item, .parent = object, .key = key};
}

struct json json_first(const struct json *container)
{
    const cJSON *item = container->item ? container->item->child : NULL;
    return (struct json){.item = item, .parent = container, .key = item ? item->string : NULL};
}

struct json json_next(const struct json *child)
{
    const cJSON *item = child->item->next;
    return (struct json){item, child->parent, item ? item->string : NULL, child->index + 1};
}

static void add_path(struct text *path, const struct json *value)
{
    if (!value->parent) {
        return;
    }
    add_path(path, value->parent);
    if (value->key) {
        text_format(path, "%s%.80s", path->length ? "." : "", value->key);
    } else {
        text_format(path, "[%zu]", value->index);
    }
}

void json_locate(const struct json *value, struct error *err)
{
    struct text path = {0};
    add_path(&path, value);
    if (path.length) {
        error_prefix(err, "%s", path.data);
    }
    text_clear(&path);
}

static const char *type_name(const cJSON *item)
{
    return cJSON_IsString(item)   ? "a string"
           : cJSON_IsNumber(item) ? "a number"
           : cJSON_IsArray(item)  ? "a list"
           : cJSON_IsObject(item) ? "an object"
           : cJSON_IsBool(item)   ? "true or false"
                                  : "null";
}

static bool expect(const struct json *value, bool matches, const char *wanted, struct error *err)
{
    return !value->item || matches ||
           json_error(value, err, "expected %s, found %s", wanted, type_name(value->item));
}

bool json_require(const struct json *value, struct error *err)
{
    return value->item || json_error(value, err, "this is required, and is missing");
}

bool json_get_bool(const struct json *value, bool *out, struct error *err)
{
    if (cJSON_IsBool(value->item)) {
        *out = cJSON_IsTrue(value->item);
    }
    return expect(value, cJSON_IsBool(value->item), "true or false", err);
}

bool json_get_number(const struct json *value, double *out, struct error *err)
{
    if (!value->item || !cJSON_IsNumber(value->item)) {
        return expect(value, false, "a number", err);
    }
    *out = value->item->valuedouble;
    return isfinite(*out) || json_error(value, err, "the number is too large");
}

bool json_get_integer(const struct json *value, int64_t *out, struct error *err)
{
    if (!value->item || !cJSON_IsNumber(value->item)) {
        return expect(value, false, "a whole number", err);
    }
    double number = value->item->valuedouble;
    if (number != floor(number) || fabs(number) >= 0x1p53) {
        return json_error(value, err, "expected a whole number below 2^53, found %g", number);
    }
    *out = (int64_t)number;
    return true;
}

bool json_get_text(const struct json *value, const char **out, struct error *err)
{
    if (!value->item || !cJSON_IsString(value->item)) {
        return expect(value, false, "a string", err);
    }
    *out = value->item->valuestring;
    return true;
}

bool json_get_strings(const struct json *value, struct strings *out, struct error *err)
{
    if (value->item && cJSON_IsString(value->item)) {
        strings_add(out, value->item->valuestring);
        return true;
    }
    if (!expect(value, cJSON_IsArray(value->item), "a list of strings", err)) {
        return false;
    }
    JSON_EACH(element, value) {
        const char *string = NULL;
        if (!json_get_text(&element, &string, err)) {
            return false;
        }
        strings_add(out, string);
    }
    return true;
}

bool json_expect_array(const struct json *value, struct error *err)
{
    return expect(value, cJSON_IsArray(value->item), "a list", err);
}

static bool expect_known_key(const struct json *member, const char *const *keys, struct error *err)
{
    struct suggestion suggestion = {.typed = member->key};
    for (const char *const *key = keys; *key; key++) {
        if (strcmp(*key, member->key) == 0) {
            return true;
        }
    }
    for (const char *const *key = keys; *key; key++) {
        suggestion_offer(&suggestion, *key);
    }
    return json_error(member, err, "unknown key%s", suggestion_text(&suggestion).text);
}

bool json_expect_object(const struct json *value, const char *const *keys, struct error *err)
{
    bool ok = expect(value, cJSON_IsObject(value->item), "an object", err);
    struct map seen = {0};
    for (struct json member = json_first(value); ok && member.item && member.key;
         member = json_next(&member)) {
        bool added;
        map_put(&seen, member.key, strlen(member.key), &added);
        ok = (added || json_error(&member, err, "this key appears twice")) &&
             (!keys || expect_known_key(&member, keys, err));
    }
    map_clear(&seen, NULL);
    return ok;
}
