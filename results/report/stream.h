// Writes JSON straight into a text, with no tree. Commas follow from what was written last.
#pragma once

#include <stdint.h>

#include "base/text.h"

// In all of these, `key` is null for an array's element, and needs no escapes.
// `bracket` is '{' or '[' to open, and its partner to close.
void stream_open(struct text *out, const char *key, char bracket);
void stream_close(struct text *out, char bracket);

// A null string, and a number that is not finite, are written as null.
void stream_text(struct text *out, const char *key, const char *text);
void stream_number(struct text *out, const char *key, double number);
void stream_rounded(struct text *out, const char *key, double number, int digits);
void stream_count(struct text *out, const char *key, uint64_t count);
void stream_bool(struct text *out, const char *key, bool truth);
void stream_strings(struct text *out, const char *key, const struct strings *strings);

// Frees `text`.
void stream_owned(struct text *out, const char *key, char *text);

// `json` is a value already, or null.
void stream_raw(struct text *out, const char *key, const char *json);
