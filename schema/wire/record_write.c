#include <inttypes.h>
#include <math.h>

#include "schema/wire/record.h"

static const int64_t exact_below = INT64_C(1) << 53;

static void write_real(double number, struct text *out)
{
    if (isfinite(number)) {
        text_add(out, number_text(number).text);
    } else {
        text_format(out, "\"%f\"", number);
    }
}

static void write_signed(int64_t number, struct text *out)
{
    bool exact = number < exact_below && number > -exact_below;
    text_format(out, exact ? "%" PRId64 : "\"%" PRId64 "\"", number);
}

static void write_unsigned(uint64_t number, struct text *out)
{
    text_format(out, number < (uint64_t)exact_below ? "%" PRIu64 : "\"%" PRIu64 "\"", number);
}

static void write_strings(const struct strings *list, struct text *out)
{
    text_add(out, "[");
    for (size_t i = 0; i < list->count; i++) {
        text_add(out, i ? "," : "");
        json_write_string(out, list->items[i]);
    }
    text_add(out, "]");
}

static void write_value(const struct record_field *field, const void *value, struct text *out)
{
    switch (field->type) {
    case FIELD_BOOL:
        text_add(out, *(const bool *)value ? "true" : "false");
        break;
    case FIELD_ENUM:
    case FIELD_UINT32:
        write_unsigned(*(const uint32_t *)value, out);
        break;
    case FIELD_UINT64:
        write_unsigned(*(const uint64_t *)value, out);
        break;
    case FIELD_INT64:
        write_signed(*(const int64_t *)value, out);
        break;
    case FIELD_REAL:
        write_real(*(const double *)value, out);
        break;
    case FIELD_TEXT:
        json_write_string(out, *(char *const *)value);
        break;
    case FIELD_STRINGS:
        write_strings(value, out);
        break;
    case FIELD_DIGEST:
        json_write_string(out, digest_hex(value).text);
        break;
    case FIELD_RECORD:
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
    const struct record_field *inner = field->record->fields;
    while (inner->name && is_default(inner, bytes)) {
        inner++;
    }
    return !inner->name;
}

static void write_field(const struct record_field *field, const void *owner, struct text *out)
{
    if (field->form == FIELD_SINGLE) {
        write_value(field, field_place(field, owner), out);
        return;
    }
    for (size_t i = 0; i < *field_count(field, owner); i++) {
        text_add(out, i ? "," : "[");
        write_value(field, field_item(field, owner, i), out);
    }
    text_add(out, "]");
}

void record_write(const struct record *record, const void *value, struct text *out)
{
    const char *opening = "\"";
    text_add(out, "{");
    for (const struct record_field *field = record->fields; field->name; field++) {
        if (!is_default(field, value)) {
            text_add(out, opening);
            text_add(out, field->name);
            text_add(out, "\":");
            write_field(field, value, out);
            opening = ",\"";
        }
    }
    text_add(out, "}");
}
