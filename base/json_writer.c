#include "base/json_writer.h"

#include <math.h>

void json_write_string(struct text *out, const char *string)
{
    if (!string) {
        text_add(out, "null");
        return;
    }
    const char *end = string;
    while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\') {
        end++;
    }
    if (!*end) { // Most need no escapes.
        text_add_bytes(out, "\"", 1);
        text_add_bytes(out, string, end - string);
        text_add_bytes(out, "\"", 1);
        return;
    }
    const cJSON item = {.type = cJSON_String, .valuestring = (char *)string};
    char *quoted = cJSON_PrintUnformatted(&item);
    text_add(out, quoted);
    cJSON_free(quoted);
}

void json_write(struct text *out, const cJSON *item)
{
    if (cJSON_IsObject(item) || cJSON_IsArray(item)) {
        text_add(out, cJSON_IsObject(item) ? "{" : "[");
        for (const cJSON *child = item->child; child; child = child->next) {
            json_begin(out, cJSON_IsObject(item) ? child->string : NULL);
            json_write(out, child);
        }
        json_close(out, cJSON_IsObject(item) ? '}' : ']');
    } else if (cJSON_IsString(item)) {
        json_write_string(out, item->valuestring);
    } else if (cJSON_IsRaw(item)) {
        text_add(out, item->valuestring);
    } else if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        text_add(out, number_text(item->valuedouble).text);
    } else {
        text_add(out, cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "null");
    }
}

void json_begin(struct text *out, const char *key)
{
    char last = out->length > 0 ? out->data[out->length - 1] : '\n';
    if (last != '{' && last != '[' && last != '\n') {
        text_add_bytes(out, ",", 1);
    }
    if (key) {
        json_write_string(out, key);
        text_add_bytes(out, ":", 1);
    }
}

void json_open(struct text *out, const char *key, char bracket)
{
    json_begin(out, key);
    text_add_bytes(out, &bracket, 1);
}

void json_close(struct text *out, char bracket)
{
    text_add_bytes(out, &bracket, 1);
}

void json_put_text(struct text *out, const char *key, const char *text)
{
    json_begin(out, key);
    json_write_string(out, text);
}

void json_put_owned(struct text *out, const char *key, char *text)
{
    json_put_text(out, key, text);
    free(text);
}

void json_put_raw(struct text *out, const char *key, const char *json)
{
    json_begin(out, key);
    text_add(out, json ? json : "null");
}

void json_put_number(struct text *out, const char *key, double number)
{
    const struct short_text text = number_text(number);
    json_put_raw(out, key, isfinite(number) ? text.text : NULL);
}

void json_put_rounded(struct text *out, const char *key, double number, int digits)
{
    if (!isfinite(number) || number == 0) {
        json_put_raw(out, key, number == 0 ? "0" : NULL);
        return;
    }
    json_begin(out, key);
    text_format(out, "%.*g", digits, number);
}

void json_put_integer(struct text *out, const char *key, int64_t integer)
{
    json_begin(out, key);
    text_add_integer(out, integer);
}

void json_put_bool(struct text *out, const char *key, bool truth)
{
    json_put_raw(out, key, truth ? "true" : "false");
}

void json_put_strings(struct text *out, const char *key, const struct strings *strings)
{
    json_open(out, key, '[');
    for (size_t i = 0; i < strings->count; i++) {
        json_put_text(out, NULL, strings->items[i]);
    }
    json_close(out, ']');
}
