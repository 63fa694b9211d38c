#include "space/spec/values.h"

#include <strings.h>

static bool expect_filled(const struct json *value, struct error *err)
{
    const char *text = cJSON_GetStringValue(value->item);
    return !text || *text || json_error(value, err, "the string is empty");
}

bool value_text(const struct json *object, const char *key, char **out, struct error *err)
{
    struct json value = json_member(object, key);
    const char *text = NULL;
    if (!json_get_text(&value, &text, err) || !expect_filled(&value, err)) {
        return false;
    }
    if (text) {
        xstrset(out, text);
    }
    return true;
}

bool value_strings(const struct json *object, const char *key, struct strings *out,
                   struct error *err)
{
    struct json value = json_member(object, key);
    bool ok = json_get_strings(&value, out, err) && expect_filled(&value, err);
    JSON_EACH(element, &value) {
        ok = ok && expect_filled(&element, err);
    }
    return ok;
}

bool value_words(const struct json *object, const char *key, struct strings *out, struct error *err)
{
    struct json value = json_member(object, key);
    const char *line = cJSON_GetStringValue(value.item);
    if (!line) {
        return json_get_strings(&value, out, err);
    }
    if (strpbrk(line, "\"'\\")) {
        return json_error(&value, err, "no shell reads this: write it as a list, a word an item");
    }
    strings_split(out, line, " \t\r\n");
    return true;
}

bool value_choice(const struct json *object, const char *key, const char *const *choices,
                  size_t *out, struct error *err)
{
    struct json value = json_member(object, key);
    struct suggestion suggestion = {0};
    if (!json_get_text(&value, &suggestion.typed, err) || !suggestion.typed) {
        return !value.item;
    }
    for (size_t i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], suggestion.typed) == 0) {
            *out = i;
            return true;
        }
        suggestion_offer(&suggestion, choices[i]);
    }
    error_set(err, ERROR_INPUT, "'%.80s' is not one of ", suggestion.typed);
    for (size_t i = 0; choices[i]; i++) {
        error_append(err, "%s%s", i ? ", " : "", choices[i]);
    }
    error_append(err, "%s", suggestion_text(&suggestion).text);
    json_locate(&value, err);
    return false;
}

bool value_expect_formula(const struct json *value, struct error *err)
{
    return !value->item || cJSON_IsNumber(value->item) || cJSON_IsString(value->item) ||
           json_error(value, err, "expected a number, or an expression in a string");
}

bool value_expect_range(const struct json *value, struct error *err)
{
    if (value->item && (!cJSON_IsArray(value->item) || cJSON_GetArraySize(value->item) != 2)) {
        return json_error(value, err, "expected [lowest, highest], as in [0, \"N - 1\"]");
    }
    JSON_EACH(end, value) {
        if (!value_expect_formula(&end, err)) {
            return false;
        }
    }
    return true;
}

char *value_formula_text(const struct json *value)
{
    return xstrdup(cJSON_IsNumber(value->item) ? number_text(value->item->valuedouble).text
                                               : cJSON_GetStringValue(value->item));
}

bool value_refuse_keys(const struct json *object, const char *const *keys, const char *why,
                       struct error *err)
{
    for (; *keys; keys++) {
        struct json value = json_member(object, *keys);
        if (value.item) {
            return json_error(&value, err, "%s", why);
        }
    }
    return true;
}
