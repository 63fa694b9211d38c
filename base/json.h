// Strict JSON reading, with errors that say where.
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/error.h"
#include "base/json_writer.h"

// Refuses trailing junk, and gives the line and column of a syntax error.
// Free the result with cJSON_Delete().
cJSON *json_parse(const char *text, size_t length, struct error *err);

// A value and how it was reached. It borrows its parent, which must outlive it.
struct json {
    const cJSON *item; // Null if absent.
    const struct json *parent;
    const char *key; // Null for an array's element.
    size_t index;
};

struct json json_root(const cJSON *item);

// Matches letter case exactly. Absent if `object` is absent, is no object or lacks the key.
struct json json_member(const struct json *object, const char *key);

struct json json_first(const struct json *container);
struct json json_next(const struct json *child);

#define JSON_EACH(child, container) \
    for (struct json child = json_first(container); (child).item; (child) = json_next(&(child)))

// Puts the value's path, as in "args[1].size: ", before the message.
void json_locate(const struct json *value, struct error *err);

// Gives `ok`, having located the error if that is false.
static inline bool json_located(bool ok, const struct json *value, struct error *err)
{
    if (!ok) {
        json_locate(value, err);
    }
    return ok;
}

// An input error at `value`. False.
#define json_error(value, err, ...) \
    (error_set(err, ERROR_INPUT, __VA_ARGS__), json_locate(value, err), error_false())

// Fails if the value is absent.
bool json_require(const struct json *value, struct error *err);

// These succeed, leaving `out` alone, if the value is absent, and fail if it has another type.
bool json_get_bool(const struct json *value, bool *out, struct error *err);
bool json_get_number(const struct json *value, double *out, struct error *err);
bool json_get_integer(const struct json *value, int64_t *out, struct error *err);
bool json_get_text(const struct json *value, const char **out, struct error *err);

// A list of strings, or one string. Appends.
bool json_get_strings(const struct json *value, struct strings *out, struct error *err);
bool json_expect_array(const struct json *value, struct error *err);

// Also refuses a repeated key and, unless `keys` is null, one that is not in that null-ended list.
bool json_expect_object(const struct json *value, const char *const *keys, struct error *err);
