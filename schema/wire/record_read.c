#include <errno.h>

#include "schema/wire/record.h"

enum {
    MAX_LIST = 65536
};

static bool read_record(const struct record_field *record, const struct json *object, void *out,
                        struct error *err);

// Reads a number that was written as a string, because JSON cannot hold it.
static bool read_quoted(enum field_type type, const struct json *value, void *out,
                        struct error *err)
{
    const char *text = value->item->valuestring;
    char *end = NULL;
    errno = 0;
    if (type == FIELD_REAL) {
        *(double *)out = strtod(text, &end);
    } else if (type == FIELD_INT64) {
        *(int64_t *)out = strtoll(text, &end, 10);
    } else if (!strchr(text, '-')) {
        *(uint64_t *)out = strtoull(text, &end, 10);
    }
    return (end && end != text && !*end && !errno) || json_error(value, err, "not a number");
}

static bool read_number(enum field_type type, const struct json *value, void *out,
                        struct error *err)
{
    if (cJSON_IsString(value->item)) {
        return read_quoted(type, value, out, err);
    }
    if (type == FIELD_REAL) {
        return json_get_number(value, out, err);
    }
    return json_get_integer(value, out, err) &&
           (type == FIELD_INT64 || *(int64_t *)out >= 0 || json_error(value, err, "negative"));
}

static bool read_below(uint64_t limit, const struct json *value, uint32_t *out, struct error *err)
{
    int64_t number = 0;
    if (!json_get_integer(value, &number, err)) {
        return false;
    }
    if ((uint64_t)number >= limit) {
        return json_error(value, err, "out of range");
    }
    *out = (uint32_t)number;
    return true;
}

static bool read_value(const struct record_field *field, const struct json *value, void *out,
                       struct error *err)
{
    const char *text = "";
    switch (field->type) {
    case FIELD_BOOL:
        return json_get_bool(value, out, err);
    case FIELD_ENUM:
        return read_below(field->limit, value, out, err);
    case FIELD_UINT32:
        return read_below(UINT64_C(1) << 32, value, out, err);
    case FIELD_UINT64:
    case FIELD_INT64:
    case FIELD_REAL:
        return read_number(field->type, value, out, err);
    case FIELD_TEXT:
        return json_get_text(value, &text, err) && (*(char **)out = xstrdup(text));
    case FIELD_STRINGS:
        return json_get_strings(value, out, err);
    case FIELD_DIGEST:
        return json_get_text(value, &text, err) &&
               (digest_parse(text, out) || json_error(value, err, "not a digest"));
    case FIELD_RECORD:
        break;
    }
    return read_record(field->record, value, out, err);
}

static bool read_items(const struct record_field *field, const struct json *list, void *owner,
                       struct error *err)
{
    size_t limit = field->form == FIELD_ARRAY ? field->limit : MAX_LIST;
    size_t *count = field_count(field, owner);
    if (!json_expect_array(list, err)) {
        return false;
    }
    JSON_EACH(item, list) {
        if (*count == limit) {
            return json_error(list, err, "more than %zu items", limit);
        }
        if (field->form == FIELD_LIST) {
            void **items = field_place(field, owner);
            *items = array_grow(*items, *count, field->size);
        }
        if (!read_value(field, &item, field_item(field, owner, (*count)++), err)) {
            return false;
        }
    }
    return true;
}

static bool read_field(const struct record_field *field, const struct json *object, void *owner,
                       struct error *err)
{
    struct json member = json_member(object, field->name);
    if (!member.item) {
        return !field->required || json_require(&member, err);
    }
    return field->form == FIELD_SINGLE ? read_value(field, &member, field_place(field, owner), err)
                                       : read_items(field, &member, owner, err);
}

static bool read_record(const struct record_field *record, const struct json *object, void *out,
                        struct error *err)
{
    if (!cJSON_IsObject(object->item)) {
        return json_error(object, err, "expected an object");
    }
    const struct record_field *field = record;
    for (; field->name; field++) {
        if (!read_field(field, object, out, err)) {
            return false;
        }
    }
    return !field->check || json_located(field->check(out, err), object, err);
}

bool record_parse(const struct record_field *record, const char *json, size_t length, void *out,
                  struct error *err)
{
    cJSON *tree = json_parse(json, length, err);
    struct json root = json_root(tree);
    bool ok = tree && read_record(record, &root, out, err);
    cJSON_Delete(tree);
    return ok;
}

static void free_value(const struct record_field *field, void *value)
{
    if (field->type == FIELD_TEXT) {
        free(*(char **)value);
    } else if (field->type == FIELD_STRINGS) {
        strings_clear(value);
    } else if (field->type == FIELD_RECORD) {
        record_free(field->record, value);
    }
}

void record_free(const struct record_field *record, void *value)
{
    for (const struct record_field *field = record; field->name; field++) {
        if (field->form == FIELD_SINGLE) {
            free_value(field, field_place(field, value));
            continue;
        }
        for (size_t i = 0; i < *field_count(field, value); i++) {
            free_value(field, field_item(field, value, i));
        }
        if (field->form == FIELD_LIST) {
            free(*(void **)field_place(field, value));
        }
    }
}
