#include "results/formats/slice.h"

#include <math.h>
#include <strings.h>

#include "base/json.h"
#include "results/formats/decimal.h"

size_t slice_count(const struct slice *container)
{
    size_t count = 0;
    SLICE_EACH(child, container)
    {
        count++;
    }
    return count;
}

const struct slice *slice_element(const struct slice *array, size_t index)
{
    if (slice_is(array, SLICE_ARRAY)) {
        SLICE_EACH(element, array)
        {
            if (index-- == 0) {
                return element;
            }
        }
    }
    return NULL;
}

const struct slice *slice_member(const struct slice *object, const char *key)
{
    if (slice_is(object, SLICE_OBJECT)) {
        size_t quoted_length = strlen(key) + 2;
        SLICE_EACH(member, object)
        {
            const struct slice *name = slice_key(member);
            if ((name->length == quoted_length || name->escaped) && slice_equals(name, key)) {
                return member;
            }
        }
    }
    return NULL;
}

static bool slice_matches(const struct slice *slice, const char *text,
                          int (*compare)(const char *, const char *, size_t))
{
    if (!slice_is(slice, SLICE_STRING)) {
        return false;
    }
    size_t length = strlen(text);
    if (!slice->escaped) {
        return slice->length == length + 2 && compare(slice->text + 1, text, length) == 0;
    }
    char *contents = slice_text(slice);
    bool equal = compare(contents, text, length + 1) == 0;
    free(contents);
    return equal;
}

bool slice_equals(const struct slice *slice, const char *text)
{
    return slice_matches(slice, text, strncmp);
}

bool slice_says(const struct slice *slice, const char *text)
{
    return slice_matches(slice, text, strncasecmp);
}

char *slice_text(const struct slice *slice)
{
    if (!slice_is(slice, SLICE_STRING)) {
        return NULL;
    }
    // Half a surrogate pair is no character, so it stays as it was written.
    cJSON *decoded = slice->escaped ? cJSON_ParseWithLength(slice->text, slice->length) : NULL;
    char *text =
        decoded ? xstrdup(decoded->valuestring) : xstrndup(slice->text + 1, slice->length - 2);
    cJSON_Delete(decoded);
    return text;
}

double slice_number(const struct slice *slice, int shift)
{
    return slice_is(slice, SLICE_NUMBER) ? decimal_read(slice->text, shift) : NAN;
}

double slice_quantity(const struct slice *slice, int shift)
{
    if (!slice_is(slice, SLICE_STRING)) {
        return slice_number(slice, shift);
    }
    struct slices contents = {0};
    const char *stop;
    bool fills_quotes =
        slices_scan(&contents, slice->text + 1, &stop) && stop == slice->text + slice->length - 1;
    double number = fills_quotes ? slice_number(contents.items, shift) : NAN;
    slices_clear(&contents);
    return number;
}

int slice_compare(const struct slice *a, const struct slice *b)
{
    if (a->escaped || b->escaped) {
        char *left = slice_text(a);
        char *right = slice_text(b);
        int order = strcmp(left, right);
        free(left);
        free(right);
        return order;
    }
    int order = memcmp(a->text + 1, b->text + 1, (a->length < b->length ? a : b)->length - 2);
    return order ? order : (int)a->length - (int)b->length;
}
