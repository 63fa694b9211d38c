#include "space/expr/numbers.h"

#include <math.h>

#include "space/expr/node.h"

enum {
    MOST_DECIMALS = 323, // Beyond these, every double is as it was.
    MOST_INTEGER_DIGITS = 18,
};

static struct value round_whole(int64_t number, int64_t digits)
{
    if (digits < -MOST_INTEGER_DIGITS) {
        return fabs((double)number) > 5e18 ? value_fault(FAULT_OVERFLOW) : value_integer(0);
    }
    int64_t unit = 1;
    for (; digits < 0; digits++) {
        unit *= 10;
    }
    int64_t rest = (number % unit + unit) % unit;
    int64_t units = number / unit - (number % unit < 0);
    units += 2 * rest > unit || (2 * rest == unit && units % 2 != 0);
    return value_apply(OP_MULTIPLY, value_integer(units), value_integer(unit), NULL);
}

// Like Python, printf rounds the exact binary value, and a half to even.
struct value value_round_to(struct value number, struct value digits)
{
    if (!value_is_number(number) || !value_is_whole(digits)) {
        return value_fault(FAULT_TYPE);
    }
    if (value_is_whole(number)) {
        return round_whole(number.integer, digits.integer);
    }
    if (digits.integer < 0) {
        double unit = pow(10, fmin(-(double)digits.integer, 308));
        return value_real(number.real - remainder(number.real, unit));
    }
    if (digits.integer > MOST_DECIMALS) {
        return number;
    }
    char *text = xformat("%.*f", (int)digits.integer, number.real);
    double rounded = strtod(text, NULL);
    free(text);
    return value_real(rounded);
}

static uint64_t magnitude(int64_t number)
{
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

static uint64_t gcd(uint64_t a, uint64_t b)
{
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static struct value fold(const struct value *numbers, size_t count, bool is_lcm)
{
    uint64_t total = is_lcm;
    for (size_t i = 0; i < count; i++) {
        if (!value_is_whole(numbers[i])) {
            return value_fault(FAULT_TYPE);
        }
        uint64_t next = magnitude(numbers[i].integer);
        uint64_t common = gcd(total, next);
        if (!is_lcm || common == 0) {
            total = common;
        } else if (__builtin_mul_overflow(total / common, next, &total)) {
            return value_fault(FAULT_OVERFLOW);
        }
    }
    return total <= INT64_MAX ? value_integer((int64_t)total) : value_fault(FAULT_OVERFLOW);
}

struct value value_gcd(const struct value *numbers, size_t count)
{
    return fold(numbers, count, false);
}

struct value value_lcm(const struct value *numbers, size_t count)
{
    return fold(numbers, count, true);
}
