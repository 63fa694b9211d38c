#include "results/report/stream.h"

#include <math.h>

#include "base/json.h"

static void begin(struct text *out, const char *key)
{
    if (out->length > 0 && !strchr("{[", out->data[out->length - 1])) {
        text_add_bytes(out, ",", 1);
    }
    if (key) {
        text_format(out, "\"%s\":", key);
    }
}

void stream_open(struct text *out, const char *key, char bracket)
{
    begin(out, key);
    text_add_bytes(out, &bracket, 1);
}

void stream_close(struct text *out, char bracket)
{
    text_add_bytes(out, &bracket, 1);
}

void stream_text(struct text *out, const char *key, const char *text)
{
    begin(out, key);
    json_write_string(out, text);
}

void stream_owned(struct text *out, const char *key, char *text)
{
    stream_text(out, key, text);
    free(text);
}

void stream_raw(struct text *out, const char *key, const char *json)
{
    begin(out, key);
    text_add(out, json ? json : "null");
}

void stream_number(struct text *out, const char *key, double number)
{
    const struct short_text text = number_text(number);
    stream_raw(out, key, isfinite(number) ? text.text : NULL);
}

void stream_rounded(struct text *out, const char *key, double number, int digits)
{
    if (!isfinite(number) || number == 0) {
        stream_raw(out, key, number == 0 ? "0" : NULL);
        return;
    }
    begin(out, key);
    text_format(out, "%.*g", digits, number);
}

void stream_count(struct text *out, const char *key, uint64_t count)
{
    begin(out, key);
    text_add_integer(out, (int64_t)count);
}

void stream_bool(struct text *out, const char *key, bool truth)
{
    stream_raw(out, key, truth ? "true" : "false");
}

void stream_strings(struct text *out, const char *key, const struct strings *strings)
{
    stream_open(out, key, '[');
    for (size_t i = 0; i < strings->count; i++) {
        stream_text(out, NULL, strings->items[i]);
    }
    stream_close(out, ']');
}
