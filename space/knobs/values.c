// A knob that takes one of a list of values.
#include "space/knobs/knob.h"

// Beside 0.5, a 1 is 1.0, so that a kernel's arithmetic has one type whichever is chosen.
static struct value with_one_number_type(struct value list, struct arena *arena)
{
    bool has_real = false;
    for (uint32_t i = 0; list.kind == VALUE_LIST && i < list.length; i++) {
        has_real |= list.items[i].kind == VALUE_REAL;
    }
    if (!has_real) {
        return list;
    }
    struct value *items = arena_copy(arena, list.items, list.length * sizeof *items);
    for (uint32_t i = 0; i < list.length; i++) {
        items[i] = items[i].kind == VALUE_INTEGER ? value_real(value_number(items[i])) : items[i];
    }
    return value_list(items, list.length);
}

static struct value as_list(const struct value *value)
{
    return value->kind == VALUE_LIST ? *value : value_list(value, 1);
}

// How many numbers each value is made of, or 0 unless all are alike in that.
static uint32_t count_sizes(const struct variable *variable)
{
    uint32_t width = as_list(variable->values).length;
    for (uint32_t choice = 0; choice < variable->count; choice++) {
        struct value parts = as_list(&variable->values[choice]);
        if (parts.length != width || width > KNOB_MAX_PARTS) {
            return 0;
        }
        for (uint32_t i = 0; i < width; i++) {
            if (parts.items[i].kind != VALUE_INTEGER && parts.items[i].kind != VALUE_REAL) {
                return 0;
            }
        }
    }
    return width;
}

static bool read_values(struct knob *knob, const struct json *source, const struct scope *scope,
                        struct error *err)
{
    struct json values = cJSON_IsObject(source->item) ? json_member(source, "values") : *source;
    struct value list;
    if (!expr_read_constant(&values, scope, &knob->arena, &list, err) ||
        !knob_list(knob, with_one_number_type(list, &knob->arena), &values, err)) {
        return false;
    }
    uint32_t sizes = count_sizes(&knob->variable);
    knob->feature_kind = sizes ? FEATURE_SIZE : FEATURE_CATEGORY;
    knob->feature_count = sizes ? sizes : 1;
    return true;
}

// To the next larger or smaller value.
static uint32_t move_value(const struct knob *knob, struct rng *rng, uint32_t choice)
{
    uint32_t rank = rng_next(rng) & 1 ? knob->ranks[choice] + 1 : knob->ranks[choice] - 1;
    bool ordered = knob->feature_kind == FEATURE_SIZE;
    return ordered && rank < knob->variable.count ? knob->sorted[rank] : KNOB_NO_CHOICE;
}

static void value_features(const struct knob *knob, uint32_t choice, double *out)
{
    struct value parts = as_list(&knob->variable.values[choice]);
    for (uint32_t i = 0; i < knob->feature_count; i++) {
        out[i] = knob->feature_kind == FEATURE_SIZE ? value_number(parts.items[i]) : choice;
    }
}

const struct knob_ops knob_values = {
    .name = "values",
    .keys = (const char *const[]){"values", "when", NULL},
    .read = read_values,
    .move = move_value,
    .features = value_features,
};
