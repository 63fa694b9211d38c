// Writes JSON straight into a text, without spaces and with exact numbers.
#pragma once

#include <cjson/cJSON.h>

#include "base/text.h"

// These two append a value to any text, with no comma before it.
void json_write_string(struct text *out, const char *string);
void json_write(struct text *out, const cJSON *item);

// The rest add a member, or an array's element if `key` is null. A comma comes first, unless `out`
// is empty or ends in an opening bracket or a newline. After json_begin(), the caller appends the
// value.
void json_begin(struct text *out, const char *key);

// `bracket` is '{' or '[' to open, and its partner to close.
void json_open(struct text *out, const char *key, char bracket);
void json_close(struct text *out, char bracket);

// A null string, and a number that is not finite, are written as null.
void json_put_text(struct text *out, const char *key, const char *text);
void json_put_number(struct text *out, const char *key, double number);
void json_put_rounded(struct text *out, const char *key, double number, int digits);
void json_put_integer(struct text *out, const char *key, int64_t integer);
void json_put_bool(struct text *out, const char *key, bool truth);
void json_put_strings(struct text *out, const char *key, const struct strings *strings);

// Frees `text`.
void json_put_owned(struct text *out, const char *key, char *text);

// `json` is a value already, or null.
void json_put_raw(struct text *out, const char *key, const char *json);
