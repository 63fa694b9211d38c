#include "space/expr/value.h"

#include <math.h>

struct value value_real(double real)
{
    return isfinite(real) ? (struct value){.kind = VALUE_REAL, .real = real}
                          : value_fault(FAULT_OVERFLOW);
}

struct value value_simplest(double real)
{
    bool whole = real == floor(real) && real >= -0x1p63 && real < 0x1p63;
    return whole ? value_integer((int64_t)real) : value_real(real);
}

struct value value_string(const char *text, size_t length, struct arena *arena)
{
    const char *copy = arena_text(arena, text, length);
    return (struct value){.kind = VALUE_STRING, .length = length, .string = copy};
}

struct value value_copy(struct value value, struct arena *arena)
{
    if (value.kind == VALUE_STRING) {
        return value_string(value.string, value.length, arena);
    }
    if (value.kind != VALUE_LIST) {
        return value;
    }
    struct value *items = arena_take(arena, value.length * sizeof *items);
    for (uint32_t i = 0; i < value.length; i++) {
        items[i] = value_copy(value.items[i], arena);
    }
    return value_list(items, value.length);
}

static int order_lists(struct value a, struct value b)
{
    for (uint32_t i = 0; a.items != b.items && i < a.length && i < b.length; i++) {
        int order = value_order(a.items[i], b.items[i]);
        if (order) {
            return order;
        }
    }
    return (a.length > b.length) - (a.length < b.length);
}

int value_order(struct value a, struct value b)
{
    if (value_is_whole(a) && value_is_whole(b)) {
        return (a.integer > b.integer) - (a.integer < b.integer);
    }
    if (value_is_number(a) && value_is_number(b)) {
        // A long double holds every integer and every double exactly.
        long double x = a.kind == VALUE_REAL ? a.real : (long double)a.integer;
        long double y = b.kind == VALUE_REAL ? b.real : (long double)b.integer;
        return (x > y) - (x < y);
    }
    if (a.kind != b.kind) {
        return (int)a.kind - (int)b.kind;
    }
    if (a.kind == VALUE_STRING) {
        return a.string == b.string ? 0 : strcmp(a.string, b.string);
    }
    return a.kind == VALUE_LIST ? order_lists(a, b) : 0;
}

static int compare_indexes(const void *left, const void *right, void *context)
{
    const struct value *values = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = value_order(values[a], values[b]);
    return order ? order : (a > b) - (a < b);
}

void value_sort_indexes(const struct value *values, uint32_t *indexes, size_t count)
{
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        indexes[i] = i;
        sorted = sorted && (i == 0 || value_order(values[i - 1], values[i]) <= 0);
    }
    if (!sorted) {
        qsort_r(indexes, count, sizeof *indexes, compare_indexes, (void *)values);
    }
}

uint32_t value_find(struct value list, struct value wanted)
{
    uint32_t place = 0;
    while (place < list.length && value_order(list.items[place], wanted) != 0) {
        place++;
    }
    return place;
}

static struct value list_from_json(const cJSON *array, struct arena *arena)
{
    struct value *items = arena_take(arena, cJSON_GetArraySize(array) * sizeof *items);
    size_t length = 0;
    const cJSON *element;
    cJSON_ArrayForEach(element, array) {
        struct value item = value_from_json(element, arena);
        if (item.kind == VALUE_FAULT) {
            return item;
        }
        items[length++] = item;
    }
    return value_list(items, length);
}

struct value value_from_json(const cJSON *item, struct arena *arena)
{
    if (cJSON_IsNumber(item)) {
        return value_simplest(item->valuedouble);
    }
    if (cJSON_IsRaw(item)) {
        return value_simplest(strtod(item->valuestring, NULL));
    }
    if (cJSON_IsString(item)) {
        return value_string(item->valuestring, strlen(item->valuestring), arena);
    }
    if (cJSON_IsBool(item)) {
        return value_boolean(cJSON_IsTrue(item));
    }
    if (cJSON_IsArray(item)) {
        return list_from_json(item, arena);
    }
    return cJSON_IsNull(item) ? (struct value){.kind = VALUE_NONE} : value_fault(FAULT_TYPE);
}

void value_write_json(struct text *out, struct value value)
{
    switch (value.kind) {
    case VALUE_INTEGER:
        text_add_integer(out, value.integer);
        break;
    case VALUE_BOOLEAN:
        text_add(out, value.integer ? "true" : "false");
        break;
    case VALUE_REAL:
        text_add(out, number_text(value.real).text);
        break;
    case VALUE_STRING:
        json_write_string(out, value.string);
        break;
    case VALUE_LIST:
        text_add(out, "[");
        for (uint32_t i = 0; i < value.length; i++) {
            json_begin(out, NULL);
            value_write_json(out, value.items[i]);
        }
        text_add(out, "]");
        break;
    default:
        text_add(out, "null");
    }
}
