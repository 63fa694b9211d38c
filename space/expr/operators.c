// Python's binary operators.
#include <math.h>

#include "space/expr/node.h"

static struct value checked(bool overflowed, const int64_t *result)
{
    return overflowed ? value_fault(FAULT_OVERFLOW) : value_integer(*result);
}

static bool order_satisfies(enum operation op, int order)
{
    switch (op) {
    case OP_LESS:
        return order < 0;
    case OP_LESS_EQUAL:
        return order <= 0;
    case OP_GREATER:
        return order > 0;
    case OP_GREATER_EQUAL:
        return order >= 0;
    default:
        return (order == 0) == (op == OP_EQUAL);
    }
}

static struct value divide_reals(enum operation op, double a, double b)
{
    if (b == 0) {
        return value_fault(FAULT_ZERO_DIVISION);
    }
    if (op == OP_DIVIDE) {
        return value_real(a / b);
    }
    // fmod() is slow, and whole operands are the usual case.
    bool small = fabs(a) < 0x1p31 && fabs(b) < 0x1p31 && a == (int32_t)a && b == (int32_t)b;
    double rest = small ? (int32_t)a % (int32_t)b : fmod(a, b);
    bool borrows = rest != 0 && (rest < 0) != (b < 0);
    if (op == OP_MODULO) {
        return value_real(borrows ? rest + b : rest);
    }
    double quotient = (a - rest) / b - borrows;
    return value_real(floor(quotient) + (quotient - floor(quotient) > 0.5));
}

static struct value apply_to_reals(enum operation op, double a, double b)
{
    switch (op) {
    case OP_ADD:
        return value_real(a + b);
    case OP_SUBTRACT:
        return value_real(a - b);
    case OP_MULTIPLY:
        return value_real(a * b);
    case OP_DIVIDE:
    case OP_FLOOR_DIVIDE:
    case OP_MODULO:
        return divide_reals(op, a, b);
    case OP_POWER:
        if (a == 0 && b < 0) {
            return value_fault(FAULT_ZERO_DIVISION);
        }
        return a < 0 && b != floor(b) ? value_fault(FAULT_DOMAIN) : value_real(pow(a, b));
    default:
        return value_fault(FAULT_TYPE);
    }
}

static struct value divide_integers(enum operation op, int64_t a, int64_t b)
{
    if (b == 0) {
        return value_fault(FAULT_ZERO_DIVISION);
    }
    if (op == OP_DIVIDE) {
        bool fit = (uint64_t)(a | b) < UINT64_C(1) << 53;
        return value_real(fit ? (double)a / (double)b : (double)((long double)a / b));
    }
    if ((uint64_t)(a | b) <= UINT32_MAX) { // Several times quicker on most processors.
        return value_integer(op == OP_MODULO ? (uint32_t)a % (uint32_t)b
                                             : (uint32_t)a / (uint32_t)b);
    }
    if (b == -1) {
        int64_t result = 0;
        return checked(op != OP_MODULO && __builtin_sub_overflow(0, a, &result), &result);
    }
    int64_t rest = a % b;
    bool borrows = rest != 0 && (rest < 0) != (b < 0);
    return value_integer(op == OP_MODULO ? rest + (borrows ? b : 0) : a / b - borrows);
}

static struct value raise_integer(int64_t base, int64_t exponent)
{
    if (exponent < 0) {
        return apply_to_reals(OP_POWER, (double)base, (double)exponent);
    }
    int64_t result = 1;
    bool overflowed = false;
    for (; exponent && !overflowed; exponent >>= 1) {
        overflowed = ((exponent & 1) && __builtin_mul_overflow(result, base, &result)) ||
                     (exponent > 1 && __builtin_mul_overflow(base, base, &base));
    }
    return checked(overflowed, &result);
}

static struct value shift(enum operation op, int64_t a, int64_t bits)
{
    if (bits < 0) {
        return value_fault(FAULT_DOMAIN);
    }
    if (op == OP_SHIFT_RIGHT || a == 0) {
        return value_integer(a >> (bits < 63 ? bits : 63));
    }
    int64_t result = 0;
    return checked(bits > 63 || __builtin_mul_overflow(a, UINT64_C(1) << bits, &result), &result);
}

static struct value apply_to_integers(enum operation op, int64_t a, int64_t b)
{
    int64_t result;
    switch (op) {
    case OP_ADD:
        return checked(__builtin_add_overflow(a, b, &result), &result);
    case OP_SUBTRACT:
        return checked(__builtin_sub_overflow(a, b, &result), &result);
    case OP_MULTIPLY:
        return checked(__builtin_mul_overflow(a, b, &result), &result);
    case OP_DIVIDE:
    case OP_FLOOR_DIVIDE:
    case OP_MODULO:
        return divide_integers(op, a, b);
    case OP_POWER:
        return raise_integer(a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(op, a, b);
    case OP_BIT_AND:
        return value_integer(a & b);
    case OP_BIT_OR:
        return value_integer(a | b);
    case OP_BIT_XOR:
        return value_integer(a ^ b);
    default:
        return operation_compares(op) ? value_boolean(order_satisfies(op, (a > b) - (a < b)))
                                      : value_fault(FAULT_TYPE);
    }
}

static bool is_sequence(struct value value)
{
    return value.kind == VALUE_LIST || value.kind == VALUE_STRING;
}

// `a`, `times` times over, and then `b`. They are two lists or two strings.
static struct value join(struct value a, int64_t times, struct value b, struct arena *arena)
{
    times = times < 0 || a.length == 0 ? 0 : times;
    if (times > VALUE_MAX_LENGTH || !value_has_room(arena, times * a.length + b.length)) {
        return value_fault(FAULT_LIMIT);
    }
    size_t unit = a.kind == VALUE_LIST ? sizeof *a.items : 1;
    uint32_t length = times * a.length + b.length;
    char *bytes = arena_take(arena, length * unit + 1);
    char *end = bytes;
    for (int64_t i = 0; i < times; i++) {
        end = mempcpy(end, a.string, a.length * unit);
    }
    end = mempcpy(end, b.string, b.length * unit);
    *end = '\0';
    return (struct value){.kind = a.kind, .length = length, .string = bytes};
}

static struct value repeat(struct value sequence, int64_t times, struct arena *arena)
{
    struct value empty = sequence;
    empty.length = 0;
    return join(sequence, times, empty, arena);
}

static struct value contains(struct value whole, struct value part, bool wanted)
{
    if (whole.kind == VALUE_LIST) {
        return value_boolean((value_find(whole, part) < whole.length) == wanted);
    }
    if (whole.kind == VALUE_STRING && part.kind == VALUE_STRING) {
        return value_boolean((strstr(whole.string, part.string) != NULL) == wanted);
    }
    return value_fault(FAULT_TYPE);
}

static struct value item_at(struct value list, struct value index)
{
    if (list.kind != VALUE_LIST || !value_is_whole(index)) {
        return value_fault(FAULT_TYPE);
    }
    int64_t place = index.integer < 0 ? index.integer + list.length : index.integer;
    return place >= 0 && place < list.length ? list.items[place] : value_fault(FAULT_INDEX);
}

__attribute__((noinline)) static struct value apply_to_others(enum operation op, struct value a,
                                                              struct value b, struct arena *arena)
{
    bool numbers = value_is_number(a) && value_is_number(b);
    bool alike = a.kind == b.kind && is_sequence(a);
    if (op == OP_INDEX) {
        return item_at(a, b);
    }
    if (op == OP_EQUAL || op == OP_NOT_EQUAL || (operation_compares(op) && (numbers || alike))) {
        return value_boolean(order_satisfies(op, value_order(a, b)));
    }
    if (numbers) {
        return apply_to_reals(op, value_number(a), value_number(b));
    }
    if (op == OP_IN || op == OP_NOT_IN) {
        return contains(b, a, op == OP_IN);
    }
    if (op == OP_MULTIPLY && is_sequence(a) && value_is_whole(b)) {
        return repeat(a, b.integer, arena);
    }
    if (op == OP_MULTIPLY && is_sequence(b) && value_is_whole(a)) {
        return repeat(b, a.integer, arena);
    }
    return op == OP_ADD && alike ? join(a, 1, b, arena) : value_fault(FAULT_TYPE);
}

struct value value_apply(enum operation op, struct value a, struct value b, struct arena *arena)
{
    if (!value_is_whole(a) || !value_is_whole(b)) {
        return apply_to_others(op, a, b, arena);
    }
    struct value result = apply_to_integers(op, a.integer, b.integer);
    if (a.kind == VALUE_BOOLEAN && b.kind == VALUE_BOOLEAN && op >= OP_BIT_AND &&
        op <= OP_BIT_XOR) {
        result.kind = VALUE_BOOLEAN;
    }
    return result;
}
