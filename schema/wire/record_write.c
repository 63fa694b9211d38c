#include <inttypes.h>
#include <math.h>

#include "schema/wire/record.h"

static const int64_t exact_below = INT64_C(1) << 53;

// Here and below, a number that JSON cannot carry exactly goes as a string.
static void put_real(struct text *out, const char *key, double number)
{
    if (isfinite(number)) {
        json_put_number(out, key, number);
    } else {
        json_put_owned(out, key, xformat("%f", number));
    }
}

static void put_signed(struct text *out, const char *key, int64_t number)
{
    if (number < exact_below && number > -exact_below) {
        json_put_integer(out, key, number);
    } else {
        json_put_owned(out, key, xformat("%" PRId64, number));
    }
}

static void put_unsigned(struct text *out, const char *key, uint64_t number)
{
    if (number <= INT64_MAX) {
        put_signed(out, key, (int64_t)number);
    } else {
        json_put_owned(out, key, xformat("%" PRIu64, number));
    }
}

static void put_value(struct text *out, const char *key, const struct record_field *field,
                      const void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        json_put_bool(out, key, *(const bool *)value);
        break;
    case FIELD_ENUM:
    case FIELD_UINT32:
        json_put_integer(out, key, *(const uint32_t *)value);
        break;
    case FIELD_UINT64:
        put_unsigned(out, key, *(const uint64_t *)value);
        break;
    case FIELD_INT64:
        put_signed(out, key, *(const int64_t *)value);
        break;
    case FIELD_REAL:
        put_real(out, key, *(const double *)value);
        break;
    case FIELD_TEXT:
        json_put_text(out, key, *(char *const *)value);
        break;
    case FIELD_STRINGS:
        json_put_strings(out, key, value);
        break;
    case FIELD_DIGEST:
        json_put_text(out, key, digest_hex(value).text);
        break;
    case FIELD_RECORD:
        json_begin(out, key);
        record_write(field->record, value, out);
        break;
    }
}

static bool is_default(const struct record_field *field, const void *owner)
{
    if (field->form != FIELD_SINGLE) {
        return *field_count(field, owner) == 0;
    }
    const unsigned char *bytes = field_place(field, owner);
    if (field->type != FIELD_RECORD) {
        return bytes[0] == 0 && memcmp(bytes, bytes + 1, field->size - 1) == 0;
    }
    const struct record_field *inner = field->record;
    while (inner->name && is_default(inner, bytes)) {
        inner++;
    }
    return !inner->name;
}

static void put_field(struct text *out, const struct record_field *field, const void *owner)
{
    if (field->form == FIELD_SINGLE) {
        put_value(out, field->name, field, field_place(field, owner));
        return;
    }
    json_open(out, field->name, '[');
    for (size_t i = 0; i < *field_count(field, owner); i++) {
        put_value(out, NULL, field, field_item(field, owner, i));
    }
    json_close(out, ']');
}

void record_write(const struct record_field *record, const void *value, struct text *out)
{
    text_add(out, "{");
    for (const struct record_field *field = record; field->name; field++) {
        if (!is_default(field, value)) {
            put_field(out, field, value);
        }
    }
    json_close(out, '}');
}
