// The kinds of value that several of a spec's keys take. Each leaves `out` alone if `key` is
// absent.
#pragma once

#include "base/json.h"

// A string that is not empty. Frees what `out` held.
bool value_text(const struct json *object, const char *key, char **out, struct error *err);

// One such string, or a list of them.
bool value_strings(const struct json *object, const char *key, struct strings *out,
                   struct error *err);

// Part of a command line: a list, or one string that is split at spaces.
bool value_words(const struct json *object, const char *key, struct strings *out,
                 struct error *err);

// The index of one of the null-ended `choices`, in any letter case.
bool value_choice(const struct json *object, const char *key, const char *const *choices,
                  size_t *out, struct error *err);

// Fails unless the value is absent, a number or a string.
bool value_expect_formula(const struct json *value, struct error *err);

// Fails unless the value is absent, or a list of two such.
bool value_expect_range(const struct json *value, struct error *err);

// Such a value as an expression, to be freed. Null for any other.
char *value_formula_text(const struct json *value);

// Fails, saying `why`, if the object has one of the null-ended `keys`.
bool value_refuse_keys(const struct json *object, const char *const *keys, const char *why,
                       struct error *err);
