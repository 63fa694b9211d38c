#include <math.h>

#include "base/json.h"
#include "results/formats/slice.h"

enum {
    EXACT_DIGITS = 15 // number_text() spells an integer this long as it is.
};

static bool is_integer(const struct slice *number)
{
    size_t length = *number->text == '-';
    while (number->text[length] >= '0' && number->text[length] <= '9') {
        length++;
    }
    return length == number->length;
}

static void write_scalar(struct text *out, const struct slice *slice)
{
    if (slice->escaped) {
        char *contents = slice_text(slice);
        json_write_string(out, contents);
        free(contents);
    } else if (slice->kind == SLICE_NUMBER &&
               (slice->length > EXACT_DIGITS || !is_integer(slice))) {
        double number = slice_number(slice, 0);
        text_add(out, isfinite(number) ? number_text(number).text : "null");
    } else {
        text_add_bytes(out, slice->text, slice->length);
    }
}

static void copy_scalar(struct text *out, const struct slice *slice)
{
    text_add_bytes(out, slice->text, slice->length);
}

static void write_value(struct text *out, const struct slice *slice,
                        void (*write)(struct text *, const struct slice *))
{
    bool is_object = slice->kind == SLICE_OBJECT;
    if (!is_object && slice->kind != SLICE_ARRAY) {
        write(out, slice);
        return;
    }
    text_add_bytes(out, is_object ? "{" : "[", 1);
    SLICE_EACH(child, slice)
    {
        json_begin(out, NULL);
        if (is_object) {
            write(out, slice_key(child));
            text_add_bytes(out, ":", 1);
        }
        write_value(out, child, write);
    }
    json_close(out, is_object ? '}' : ']');
}

void slice_write(struct text *out, const struct slice *slice)
{
    write_value(out, slice, write_scalar);
}

void slice_write_compact(struct text *out, const struct slice *slice)
{
    write_value(out, slice, copy_scalar);
}

static int compare_members(const void *left, const void *right)
{
    return slice_compare(slice_key(*(const struct slice *const *)left),
                         slice_key(*(const struct slice *const *)right));
}

// Whole numbers go in as digits, of which a double might drop the last, and others as their bits.
static void add_number_identity(struct text *out, const struct slice *slice)
{
    bool is_digits = is_integer(slice);
    double number = is_digits ? 0 : slice_number(slice, 0);
    if (is_digits) {
        text_add_bytes(out, slice->text, slice->length);
    } else if (number == floor(number)) {
        text_format(out, "%.0f", number);
    } else {
        unsigned char bytes[1 + sizeof number] = {'#'};
        memcpy(bytes + 1, &number, sizeof number);
        text_add_bytes(out, bytes, sizeof bytes);
    }
    text_add_bytes(out, ",", 1);
}

static void add_object_identity(struct text *out, const struct slice *object)
{
    const struct slice **members = xcalloc(object->span, sizeof *members);
    size_t count = 0;
    SLICE_EACH(member, object)
    {
        members[count++] = member;
    }
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) {
        write_scalar(out, slice_key(members[i]));
        slice_add_identity(out, members[i]);
    }
    free(members);
}

void slice_add_identity(struct text *out, const struct slice *slice)
{
    if (slice->kind == SLICE_NUMBER) {
        add_number_identity(out, slice);
    } else if (slice->kind == SLICE_OBJECT) {
        text_add_bytes(out, "{", 1);
        add_object_identity(out, slice);
        text_add_bytes(out, "}", 1);
    } else if (slice->kind == SLICE_ARRAY) {
        text_add_bytes(out, "[", 1);
        SLICE_EACH(element, slice)
        {
            slice_add_identity(out, element);
        }
        text_add_bytes(out, "]", 1);
    } else {
        write_scalar(out, slice);
    }
}
