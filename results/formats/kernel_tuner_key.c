#include "results/formats/kernel_tuner_key.h"

// As Python prints it, to be freed. A list may have been a tuple.
static char *python_text(const struct slice *value, const char *brackets)
{
    if (value->kind == SLICE_STRING) {
        return slice_text(value);
    }
    if (value->kind != SLICE_ARRAY) {
        return value->kind == SLICE_NULL   ? xstrdup("None")
               : value->kind != SLICE_BOOL ? xstrndup(value->text, value->length)
                                           : xstrdup(*value->text == 't' ? "True" : "False");
    }
    struct text list = {0};
    text_add_bytes(&list, brackets, 1);
    SLICE_EACH(item, value)
    {
        text_format(&list, "%s%.*s", list.length > 1 ? ", " : "", (int)item->length, item->text);
    }
    text_add(&list, brackets + 1);
    return text_take(&list);
}

// A string may have commas in it, so the longest of the knob's values that fits is taken.
static const struct slice *find_value(const struct slice *values, const char *rest, size_t *length)
{
    const struct slice *found = NULL;
    SLICE_EACH(value, values)
    {
        char *text = python_text(value, *rest == '(' ? "()" : "[]");
        size_t own = strlen(text);
        if (text_starts_with(rest, text) && strchr(",", rest[own]) && (!found || own > *length)) {
            found = value;
            *length = own;
        }
        free(text);
    }
    return found;
}

bool cache_key_read(const struct header *header, struct entry *entry)
{
    const struct slice *params = slice_member(header->json, "tune_params");
    const char *rest = entry->key;
    SLICE_EACH(name, header->knobs)
    {
        if (!rest) {
            return false;
        }
        char *knob = slice_text(name);
        size_t length = strcspn(rest, ",");
        const struct slice *value = find_value(slice_member(params, knob), rest, &length);
        free(knob);
        if (value) {
            entry_add_setting(entry, name, value);
        } else if (!entry_add_literal(entry, name, rest, length)) {
            return false;
        }
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return !rest;
}
