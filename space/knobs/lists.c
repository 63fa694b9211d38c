// Reads and checks the lists that knobs are made from.
#include <inttypes.h>

#include "space/knobs/knob.h"

// Values become macros and arguments, and must survive a round trip through JSON.
static bool check_value(struct value value, const struct json *source, struct error *err)
{
    for (uint32_t i = 0; value.kind == VALUE_LIST && i < value.length; i++) {
        if (!check_value(value.items[i], source, err)) {
            return false;
        }
    }
    if (value.kind == VALUE_STRING && text_has_control(value.string)) {
        return json_error(source, err, "a value may not hold a control character");
    }
    if (value.kind == VALUE_INTEGER && fabs((double)value.integer) >= 0x1p53) {
        bool survives = value_order(value, value_real((double)value.integer)) == 0;
        if (!survives || !cJSON_IsString(source->item)) {
            return json_error(source, err, "%" PRId64 " is over the limit of 2^53 for a value",
                              value.integer);
        }
    }
    return true;
}

// Fills `sorted` too, but that is of use only if there was no repeat.
static struct value without_repeats(struct value list, uint32_t *sorted, struct arena *arena)
{
    value_sort_indexes(list.items, sorted, list.length);
    bool *repeats = NULL;
    for (uint32_t i = 1; i < list.length; i++) {
        if (value_order(list.items[sorted[i - 1]], list.items[sorted[i]]) == 0) {
            repeats = repeats ? repeats : xcalloc(list.length, sizeof *repeats);
            repeats[sorted[i]] = true;
        }
    }
    if (!repeats) {
        return list;
    }
    struct value *kept = arena_take(arena, list.length * sizeof *kept);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.length; i++) {
        kept[count] = list.items[i];
        count += !repeats[i];
    }
    free(repeats);
    return without_repeats(value_list(kept, count), sorted, arena);
}

static bool check_list(struct value list, const struct json *source, struct error *err)
{
    if (list.kind != VALUE_LIST) {
        return json_error(source, err, "expected a list, or an expression that gives one");
    }
    if (list.length == 0) {
        return json_error(source, err, "the list is empty");
    }
    if (list.length > VALUE_MAX_LENGTH) {
        return json_error(source, err, "over the limit of %d items in a list", VALUE_MAX_LENGTH);
    }
    return check_value(list, source, err);
}

bool knob_list(struct knob *knob, struct value list, const struct json *source, struct error *err)
{
    if (!check_list(list, source, err)) {
        return false;
    }
    knob->sorted = arena_take(&knob->arena, list.length * sizeof *knob->sorted);
    knob->ranks = arena_take(&knob->arena, list.length * sizeof *knob->ranks);
    list = without_repeats(list, knob->sorted, &knob->arena);
    for (uint32_t rank = 0; rank < list.length; rank++) {
        knob->ranks[knob->sorted[rank]] = rank;
    }
    knob->variable.values = list.items;
    knob->variable.count = list.length;
    return true;
}

bool knob_read_labels(struct knob *knob, const struct json *source, const struct scope *scope,
                      struct error *err)
{
    struct value *labels = &knob->labels;
    if (!expr_read_constant(source, scope, &knob->arena, labels, err) ||
        !check_list(*labels, source, err)) {
        return false;
    }
    if (labels->length > KNOB_MAX_PARTS) {
        return json_error(source, err, "over the limit of %d names", KNOB_MAX_PARTS);
    }
    for (uint32_t i = 0; i < labels->length; i++) {
        if (labels->items[i].kind != VALUE_STRING && labels->items[i].kind != VALUE_INTEGER) {
            return json_error(source, err, "expected names or whole numbers");
        }
        if (value_find(*labels, labels->items[i]) < i) {
            return json_error(source, err, "item %u appears twice", i);
        }
    }
    return true;
}

bool knob_read_candidates(struct knob *knob, const struct json *source, const struct scope *scope,
                          struct value *out, struct error *err)
{
    if (!expr_read_constant(source, scope, &knob->arena, out, err) ||
        !check_list(*out, source, err)) {
        return false;
    }
    for (uint32_t i = 0; i < out->length; i++) {
        struct value candidate = out->items[i];
        if (candidate.kind != VALUE_LIST || !candidate.length ||
            candidate.length > KNOB_MAX_PARTS) {
            return json_error(source, err, "candidate %u is not a list of 1 to %d parts", i,
                              KNOB_MAX_PARTS);
        }
        knob->part_count = knob->part_count ? knob->part_count : candidate.length;
        if (candidate.length != knob->part_count) {
            return json_error(source, err, "candidate %u has %u parts, not %u", i, candidate.length,
                              knob->part_count);
        }
    }
    return true;
}
