#include "space/knobs/knob.h"

#include "space/knobs/paths.h"

static const struct knob_ops *const kinds[] = {&knob_values, &knob_split, &knob_reorder,
                                               &knob_annotate};

static bool refuse_kind(const struct json *source, struct error *err)
{
    struct suggestion suggestion = {0};
    JSON_EACH(member, source) {
        suggestion.typed = member.key;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            suggestion_offer(&suggestion, kinds[i]->name);
        }
    }
    error_set(err, ERROR_INPUT, "expected");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *joint = i == 0 ? "" : i + 1 < COUNT_OF(kinds) ? "," : " or";
        error_append(err, "%s \"%s\"", joint, kinds[i]->name);
    }
    error_append(err, "%s", suggestion_text(&suggestion).text);
    json_locate(source, err);
    return false;
}

static void describe_features(struct knob *knob)
{
    struct feature *out = knob->features =
        arena_take(&knob->arena, knob->feature_count * sizeof *out);
    bool held = knob->variable.values != NULL;
    bool is_size = knob->feature_kind == FEATURE_SIZE;
    for (uint32_t i = 0; i < knob->feature_count; i++) {
        out[i].kind = knob->feature_kind;
        out[i].low = held ? INFINITY : (double)is_size;
        out[i].high = held ? -INFINITY : is_size ? (double)knob->extent : knob->labels.length - 1.0;
    }
    for (uint32_t choice = 0; held && choice < knob->variable.count; choice++) {
        double features[KNOB_MAX_PARTS];
        knob->ops->features(knob, choice, features);
        for (uint32_t i = 0; i < knob->feature_count; i++) {
            out[i].low = features[i] < out[i].low ? features[i] : out[i].low;
            out[i].high = features[i] > out[i].high ? features[i] : out[i].high;
        }
    }
}

bool knob_read(struct knob *knob, const struct json *source, const struct scope *scope,
               struct error *err)
{
    knob->variable.name = arena_text(&knob->arena, source->key, strlen(source->key));
    knob->ops = cJSON_IsObject(source->item) ? NULL : &knob_values;
    for (size_t i = 0; !knob->ops && i < COUNT_OF(kinds); i++) {
        if (json_member(source, kinds[i]->name).item) {
            knob->ops = kinds[i];
            if (!json_expect_object(source, knob->ops->keys, err)) {
                return false;
            }
        }
    }
    bool ok = knob->ops ? knob->ops->read(knob, source, scope, err) : refuse_kind(source, err);
    if (ok) {
        describe_features(knob);
    }
    return ok;
}

// In every kind of knob, a string in a list is a word, and any other string an expression.
bool space_values_depend_on(const struct json *spec, const char *variable)
{
    struct json knobs = json_member(spec, "knobs");
    bool found = false;
    JSON_EACH(knob, &knobs) {
        found |= expr_mentions(cJSON_GetStringValue(knob.item), variable);
        JSON_EACH(member, &knob) {
            found |= member.key && strcmp(member.key, "when") != 0 &&
                     expr_mentions(cJSON_GetStringValue(member.item), variable);
        }
    }
    return found;
}

void knob_clear(struct knob *knob)
{
    expr_free(knob->when);
    if (!knob->is_borrowed) {
        paths_free(knob->paths);
        arena_clear(&knob->arena);
    }
}

void knob_parts(const struct knob *knob, uint32_t choice, struct value *parts)
{
    if (knob->variable.values) {
        memcpy(parts, knob->variable.values[choice].items, knob->part_count * sizeof *parts);
    } else {
        paths_parts(knob->paths, choice, parts);
    }
}

uint32_t knob_find(const struct knob *knob, struct value value)
{
    if (knob->paths) {
        bool fits = value.kind == VALUE_LIST && value.length == knob->part_count;
        return fits ? paths_find(knob->paths, value.items) : KNOB_NO_CHOICE;
    }
    const struct value *values = knob->variable.values;
    const uint32_t *choice = knob->sorted;
    for (uint32_t left = knob->variable.count; left > 1; left -= left / 2) {
        choice += value_order(values[choice[left / 2]], value) <= 0 ? left / 2 : 0;
    }
    return value_order(values[*choice], value) == 0 ? *choice : KNOB_NO_CHOICE;
}

double value_distance(struct value a, struct value b)
{
    if (value_is_number(a) && value_is_number(b)) {
        double x = value_number(a);
        double y = value_number(b);
        return x > 0 && y > 0 ? fabs(log(x / y)) : fabs(asinh(x) - asinh(y));
    }
    if (a.kind != VALUE_LIST || b.kind != VALUE_LIST || a.length != b.length) {
        return value_order(a, b) != 0;
    }
    double distance = 0;
    for (uint32_t i = 0; i < a.length; i++) {
        distance += (i ? 1 : 0.01) * value_distance(a.items[i], b.items[i]);
    }
    return distance;
}

uint32_t knob_nearest(const struct knob *knob, struct value value)
{
    uint32_t best = knob_find(knob, value);
    if (best != KNOB_NO_CHOICE) {
        return best;
    }
    if (knob->paths) {
        return value.kind == VALUE_LIST ? paths_nearest(knob->paths, value) : 0;
    }
    double least = INFINITY;
    best = 0;
    for (uint32_t choice = 0; choice < knob->variable.count; choice++) {
        double distance = value_distance(knob->variable.values[choice], value);
        if (distance < least) {
            least = distance;
            best = choice;
        }
    }
    return best;
}

// Some moves go anywhere, since listed candidates need not be linked by their kind's moves.
uint32_t knob_move(const struct knob *knob, struct rng *rng, uint32_t choice)
{
    uint32_t count = knob->variable.count;
    if (count == 2) {
        return !choice;
    }
    int attempts = knob->paths ? 8 : (int)(rng_next(rng) & 1);
    for (; attempts > 0; attempts--) {
        uint32_t next = knob->ops->move(knob, rng, choice);
        if (next != choice && next != KNOB_NO_CHOICE) {
            return next;
        }
    }
    uint32_t other = rng_below(rng, count - 1);
    return other + (other >= choice);
}
