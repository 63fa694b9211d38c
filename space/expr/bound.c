#include "space/expr/bound.h"

// fmin() and fmax() are calls, for the sake of a NaN that cannot occur here.
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline struct bound joined(double low, double high, const struct bound *a,
                                  const struct bound *b)
{
    return (struct bound){low, high, a->whole && b->whole, a->may_fail || b->may_fail};
}

// The result of arithmetic, allowing for rounding and overflow where it is large.
static inline struct bound computed(double low, double high, const struct bound *a,
                                    const struct bound *b)
{
    struct bound bound = joined(low, high, a, b);
    double size = greater(-low, high);
    if (size >= 0x1p53) {
        bound.low -= fabs(low) * 0x1p-50;
        bound.high += fabs(high) * 0x1p-50;
        bound.may_fail |= size >= 0x1p62;
    }
    return size < 1e300 ? bound : BOUND_UNKNOWN;
}

static inline struct bound spanning(double w, double x, double y, double z, const struct bound *a,
                                    const struct bound *b)
{
    return computed(lesser(lesser(w, x), lesser(y, z)), greater(greater(w, x), greater(y, z)), a,
                    b);
}

static struct bound truth(bool may_be_false, bool may_be_true, const struct bound *a,
                          const struct bound *b)
{
    return (struct bound){!may_be_false, may_be_true, true, a->may_fail || b->may_fail};
}

struct bound bound_hull(const struct bound *a, const struct bound *b)
{
    return joined(lesser(a->low, b->low), greater(a->high, b->high), a, b);
}

// Trims zero off, where that is an end.
static struct bound without_zero(const struct bound *a)
{
    struct bound trimmed = *a;
    trimmed.low += a->whole && a->low == 0 && a->high > 0;
    trimmed.high -= a->whole && a->high == 0 && a->low < 0;
    return trimmed;
}

static struct bound remainder_of(const struct bound *a, const struct bound *b)
{
    if (a->low >= 0 && a->high < b->low) {
        return joined(a->low, a->high, a, b);
    }
    double step = a->whole && b->whole;
    double high = b->high > 0 ? b->high - step : 0;
    return joined(b->low < 0 ? b->low + step : 0,
                  a->low >= 0 && b->low >= 0 ? lesser(high, a->high) : high, a, b);
}

static struct bound divide(enum operation op, const struct bound *a, const struct bound *divisor)
{
    struct bound b = without_zero(divisor);
    b.may_fail |= bound_may_be_false(divisor);
    if (op == OP_MODULO) {
        return remainder_of(a, &b);
    }
    if (bound_may_be_false(&b)) {
        return BOUND_UNKNOWN;
    }
    struct bound result =
        spanning(a->low / b.low, a->low / b.high, a->high / b.low, a->high / b.high, a, &b);
    if (op == OP_FLOOR_DIVIDE) {
        // A quotient may have been rounded up to a whole number.
        bool exact = result.whole && greater(-a->low, a->high) < 0x1p50;
        result.low = floor(result.low) - !exact;
        result.high = floor(result.high) + !exact;
    }
    result.whole &= op == OP_FLOOR_DIVIDE;
    return result;
}

static struct bound power(const struct bound *base, const struct bound *exponent)
{
    bool is_even = exponent->low == exponent->high && fmod(exponent->low, 2) == 0;
    struct bound a = is_even ? bound_abs(base, base) : *base;
    const struct bound *b = exponent;
    if (!a.whole || !b->whole || a.low < 0 || b->low < 0) {
        return BOUND_UNKNOWN;
    }
    return spanning(round(pow(a.low, b->low)), round(pow(a.low, b->high)),
                    round(pow(a.high, b->low)), round(pow(a.high, b->high)), &a, b);
}

static struct bound on_bits(enum operation op, const struct bound *a, const struct bound *b)
{
    if (!a->whole || !b->whole || a->low < 0 || b->low < 0) {
        return BOUND_UNKNOWN;
    }
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
        struct bound scale = power(&(struct bound){2, 2, true, false}, b);
        return bound_apply(op == OP_SHIFT_LEFT ? OP_MULTIPLY : OP_FLOOR_DIVIDE, a, &scale);
    }
    return computed(0, op == OP_BIT_AND ? lesser(a->high, b->high) : a->high + b->high, a, b);
}

static struct bound compare(enum operation op, const struct bound *a, const struct bound *b)
{
    bool less = a->low < b->high;
    bool more = a->high > b->low;
    bool equal = a->low <= b->high && a->high >= b->low;
    switch (op) {
    case OP_LESS:
        return truth(more || equal, less, a, b);
    case OP_LESS_EQUAL:
        return truth(more, less || equal, a, b);
    case OP_GREATER:
        return truth(less || equal, more, a, b);
    case OP_GREATER_EQUAL:
        return truth(less, more || equal, a, b);
    case OP_EQUAL:
        return truth(less || more, equal, a, b);
    default:
        return truth(equal, less || more, a, b);
    }
}

struct bound bound_choose(const struct bound *condition, const struct bound *a,
                          const struct bound *b)
{
    struct bound result = !bound_may_be_false(condition)  ? *a
                          : !bound_may_be_true(condition) ? *b
                                                          : bound_hull(a, b);
    result.may_fail |= condition->may_fail;
    return result;
}

static struct bound logic(enum operation op, const struct bound *a, const struct bound *b)
{
    if (op == OP_OR) {
        struct bound when_true = without_zero(a);
        return bound_choose(a, &when_true, b);
    }
    return bound_choose(a, b, bound_is_known(a) ? &(struct bound){.whole = a->whole} : a);
}

struct bound bound_apply(enum operation op, const struct bound *a, const struct bound *b)
{
    if (operation_compares(op)) {
        return compare(op, a, b);
    }
    if (op == OP_AND || op == OP_OR) {
        return logic(op, a, b);
    }
    if (op == OP_IN || op == OP_NOT_IN) {
        return (struct bound){0, 1, true, true};
    }
    if (!bound_is_known(a) || !bound_is_known(b) || op == OP_INDEX) {
        return BOUND_UNKNOWN;
    }
    switch (op) {
    case OP_ADD:
        return computed(a->low + b->low, a->high + b->high, a, b);
    case OP_SUBTRACT:
        return computed(a->low - b->high, a->high - b->low, a, b);
    case OP_MULTIPLY:
        return spanning(a->low * b->low, a->low * b->high, a->high * b->low, a->high * b->high, a,
                        b);
    case OP_DIVIDE:
    case OP_FLOOR_DIVIDE:
    case OP_MODULO:
        return divide(op, a, b);
    case OP_POWER:
        return power(a, b);
    default:
        return on_bits(op, a, b);
    }
}

struct bound bound_not(const struct bound *a)
{
    return truth(bound_may_be_true(a), bound_may_be_false(a), a, a);
}

struct bound bound_min(const struct bound *a, const struct bound *b)
{
    return bound_is_known(a) && bound_is_known(b)
               ? joined(lesser(a->low, b->low), lesser(a->high, b->high), a, b)
               : BOUND_UNKNOWN;
}

struct bound bound_max(const struct bound *a, const struct bound *b)
{
    return bound_is_known(a) && bound_is_known(b)
               ? joined(greater(a->low, b->low), greater(a->high, b->high), a, b)
               : BOUND_UNKNOWN;
}

struct bound bound_abs(const struct bound *a, const struct bound *same)
{
    return computed(greater(0, greater(a->low, -a->high)), greater(-a->low, a->high), a, same);
}
