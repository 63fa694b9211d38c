#include "results/formats/decimal.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"

enum {
    MOST_DIGITS = 19, // What 64 bits hold.
    FARTHEST_EXPONENT = 100000,
};

static const long double powers_of_ten[] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L,
};

// One wide operation is off by less than the margin, so if both ends of the margin round to the
// same double, the true value does too. That settles 99% of numbers, far sooner than strtod().
static bool scale_quickly(uint64_t digits, long exponent, double *out)
{
    if (labs(exponent) >= (long)COUNT_OF(powers_of_ten)) {
        return false;
    }
    long double power = powers_of_ten[labs(exponent)];
    long double value = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    long double margin = value * 2 * LDBL_EPSILON;
    *out = (double)(value - margin);
    return *out == (double)(value + margin);
}

static const char *add_digits(const char *at, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; *at >= '0' && *at <= '9'; at++) {
        sum = sum * 10 + (*at - '0');
    }
    *digits = sum;
    return at;
}

double decimal_read(const char *text, int shift)
{
    const char *start = text + (*text == '-');
    uint64_t digits = 0;
    const char *point = add_digits(start, &digits);
    const char *end = *point == '.' ? add_digits(point + 1, &digits) : point;
    long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, NULL, 10) : 0;
    if (point == start || exponent < -FARTHEST_EXPONENT || exponent > FARTHEST_EXPONENT) {
        return strtod(text, NULL); // NaN, infinite or zero, in any unit.
    }
    long decimals = end == point ? 0 : end - point - 1;
    bool fits = point - start + decimals <= MOST_DIGITS ||
                end - start - (long)strspn(start, "0.") <= MOST_DIGITS;
    double number;
    if (fits && scale_quickly(digits, exponent + shift - decimals, &number)) {
        return start == text ? number : -number;
    }
    char *shifted = xformat("%.*se%ld", (int)(end - text), text, exponent + shift);
    number = strtod(shifted, NULL);
    free(shifted);
    return number;
}
