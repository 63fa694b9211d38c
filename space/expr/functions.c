// The functions and methods that expressions may call.
#include <math.h>

#include "space/expr/bound.h"
#include "space/expr/numbers.h"

// All functions have one signature, and most need only part of it.
#define FUNCTION(name)                                                                            \
    static struct value name(const struct value *arguments, __attribute__((unused)) size_t count, \
                             __attribute__((unused)) struct arena *arena)

static struct value extreme(enum operation beats, const struct value *arguments, size_t count)
{
    struct value list = count == 1 ? arguments[0] : value_list(arguments, count);
    if (list.kind != VALUE_LIST || list.length == 0) {
        return value_fault(list.kind == VALUE_LIST ? FAULT_DOMAIN : FAULT_TYPE);
    }
    struct value best = list.items[0];
    for (uint32_t i = 1; i < list.length; i++) {
        struct value better = value_apply(beats, list.items[i], best, NULL);
        if (better.kind == VALUE_FAULT) {
            return better;
        }
        best = better.integer ? list.items[i] : best;
    }
    return best;
}

FUNCTION(call_min)
{
    return extreme(OP_LESS, arguments, count);
}

FUNCTION(call_max)
{
    return extreme(OP_GREATER, arguments, count);
}

FUNCTION(call_abs)
{
    bool negative = value_is_number(arguments[0]) && value_number(arguments[0]) < 0;
    return value_apply(negative ? OP_SUBTRACT : OP_ADD, value_integer(0), arguments[0], arena);
}

FUNCTION(call_pow)
{
    return value_apply(OP_POWER, arguments[0], arguments[1], arena);
}

static struct value reduce(enum operation op, int64_t start, struct value list)
{
    struct value total = list.kind == VALUE_LIST ? value_integer(start) : value_fault(FAULT_TYPE);
    for (uint32_t i = 0; total.kind != VALUE_FAULT && i < list.length; i++) {
        total = value_is_number(list.items[i]) ? value_apply(op, total, list.items[i], NULL)
                                               : value_fault(FAULT_TYPE);
    }
    return total;
}

FUNCTION(call_sum)
{
    return reduce(OP_ADD, 0, arguments[0]);
}

FUNCTION(call_prod)
{
    return reduce(OP_MULTIPLY, 1, arguments[0]);
}

// `truth` if some item's truth is that.
static struct value seek_truth(struct value list, bool truth)
{
    if (list.kind != VALUE_LIST) {
        return value_fault(FAULT_TYPE);
    }
    for (uint32_t i = 0; i < list.length; i++) {
        if (value_is_true(list.items[i]) == truth) {
            return value_boolean(truth);
        }
    }
    return value_boolean(!truth);
}

FUNCTION(call_any)
{
    return seek_truth(arguments[0], true);
}

FUNCTION(call_all)
{
    return seek_truth(arguments[0], false);
}

FUNCTION(call_len)
{
    return arguments[0].kind == VALUE_LIST ? value_integer(arguments[0].length)
                                           : value_fault(FAULT_TYPE);
}

FUNCTION(call_list)
{
    return arguments[0].kind == VALUE_LIST ? arguments[0] : value_fault(FAULT_TYPE);
}

FUNCTION(call_range)
{
    for (size_t i = 0; i < count; i++) {
        if (!value_is_whole(arguments[i])) {
            return value_fault(FAULT_TYPE);
        }
    }
    int64_t start = count > 1 ? arguments[0].integer : 0;
    int64_t stop = arguments[count > 1].integer;
    int64_t step = count > 2 ? arguments[2].integer : 1;
    if (step == 0) {
        return value_fault(FAULT_DOMAIN);
    }
    uint64_t span = step > 0 ? (uint64_t)stop - start : (uint64_t)start - stop;
    uint64_t stride = step > 0 ? (uint64_t)step : 0 - (uint64_t)step;
    uint64_t length = (step > 0 ? start < stop : start > stop) ? (span - 1) / stride + 1 : 0;
    if (!value_has_room(arena, length)) {
        return value_fault(FAULT_LIMIT);
    }
    struct value *items = arena_take(arena, length * sizeof *items);
    for (uint64_t i = 0; i < length; i++) {
        items[i] = value_integer((int64_t)(start + i * step));
    }
    return value_list(items, length);
}

static struct value round_with(double (*to_whole)(double), struct value number)
{
    if (number.kind != VALUE_REAL) {
        return value_is_whole(number) ? value_integer(number.integer) : value_fault(FAULT_TYPE);
    }
    struct value whole = value_simplest(to_whole(number.real));
    return value_is_whole(whole) ? whole : value_fault(FAULT_OVERFLOW);
}

FUNCTION(call_int)
{
    return round_with(trunc, arguments[0]);
}

FUNCTION(call_round)
{
    return count == 1 || arguments[1].kind == VALUE_NONE
               ? round_with(nearbyint, arguments[0])
               : value_round_to(arguments[0], arguments[1]);
}

FUNCTION(call_gcd)
{
    return value_gcd(arguments, count);
}

FUNCTION(call_lcm)
{
    return value_lcm(arguments, count);
}

FUNCTION(call_floor)
{
    return round_with(floor, arguments[0]);
}

FUNCTION(call_ceil)
{
    return round_with(ceil, arguments[0]);
}

FUNCTION(call_float)
{
    return value_apply(OP_ADD, value_real(0), arguments[0], arena);
}

FUNCTION(call_bool)
{
    return value_boolean(value_is_true(arguments[0]));
}

FUNCTION(call_str)
{
    if (arguments[0].kind != VALUE_INTEGER) {
        return arguments[0].kind == VALUE_STRING ? arguments[0] : value_fault(FAULT_TYPE);
    }
    struct text digits = {0};
    value_write_json(&digits, arguments[0]);
    struct value string = value_string(digits.data, digits.length, arena);
    text_clear(&digits);
    return string;
}

static struct value apply_real(double (*function)(double), struct value number)
{
    if (!value_is_number(number)) {
        return value_fault(FAULT_TYPE);
    }
    double result = function(value_number(number));
    return isfinite(result) ? value_real(result) : value_fault(FAULT_DOMAIN);
}

FUNCTION(call_sqrt)
{
    return apply_real(sqrt, arguments[0]);
}

FUNCTION(call_log2)
{
    return apply_real(log2, arguments[0]);
}

FUNCTION(call_index)
{
    if (arguments[0].kind != VALUE_LIST) {
        return value_fault(FAULT_TYPE);
    }
    uint32_t place = value_find(arguments[0], arguments[1]);
    return place < arguments[0].length ? value_integer(place) : value_fault(FAULT_INDEX);
}

FUNCTION(call_count)
{
    if (arguments[0].kind != VALUE_LIST) {
        return value_fault(FAULT_TYPE);
    }
    int64_t matches = 0;
    for (uint32_t i = 0; i < arguments[0].length; i++) {
        matches += value_order(arguments[0].items[i], arguments[1]) == 0;
    }
    return value_integer(matches);
}

static int64_t slice_end(int64_t index, int64_t length)
{
    index += index < 0 ? length : 0;
    return index < 0 ? 0 : index < length ? index : length;
}

FUNCTION(call_slice)
{
    struct value list = arguments[0];
    if (list.kind != VALUE_LIST || !value_is_whole(arguments[1]) || !value_is_whole(arguments[2])) {
        return value_fault(FAULT_TYPE);
    }
    int64_t start = slice_end(arguments[1].integer, list.length);
    int64_t stop = slice_end(arguments[2].integer, list.length);
    return value_list(list.items + start, stop > start ? stop - start : 0);
}

const struct function expr_functions[] = {
    {"min", 1, UINT32_MAX, call_min, bound_min},
    {"max", 1, UINT32_MAX, call_max, bound_max},
    {"abs", 1, 1, call_abs, bound_abs},
    {"pow", 2, 2, call_pow, NULL},
    {"sum", 1, 1, call_sum, NULL},
    {"prod", 1, 1, call_prod, NULL},
    {"any", 1, 1, call_any, NULL},
    {"all", 1, 1, call_all, NULL},
    {"len", 1, 1, call_len, NULL},
    {"list", 1, 1, call_list, NULL},
    {"tuple", 1, 1, call_list, NULL},
    {"range", 1, 3, call_range, NULL},
    {"int", 1, 1, call_int, NULL},
    {"round", 1, 2, call_round, NULL},
    {"gcd", 0, UINT32_MAX, call_gcd, NULL},
    {"lcm", 0, UINT32_MAX, call_lcm, NULL},
    {"floor", 1, 1, call_floor, NULL},
    {"ceil", 1, 1, call_ceil, NULL},
    {"float", 1, 1, call_float, NULL},
    {"bool", 1, 1, call_bool, NULL},
    {"str", 1, 1, call_str, NULL},
    {"sqrt", 1, 1, call_sqrt, NULL},
    {"log2", 1, 1, call_log2, NULL},
    {".index", 2, 2, call_index, NULL},
    {".count", 2, 2, call_count, NULL},
    {"[:]", 3, 3, call_slice, NULL},
    {NULL, 0, 0, NULL, NULL},
};
