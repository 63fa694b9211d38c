#include "worker/measure/compare.h"

#include <math.h>

#include "schema/records/elements.h"
#include "worker/measure/compare_members.h"

// Blocks are screened by loops of a fixed length, which compilers vectorise at -O2. Only a block
// that fails is gone through with care. Written as a difference, the test fails for an infinite or
// NaN element on either side.
enum {
    BLOCK = 256
};

static inline int float_fails(float got, float expected, struct tolerance tolerance)
{
    return !(fabsf(got - expected) - (float)tolerance.rtol * fabsf(expected) <=
             (float)tolerance.atol);
}

static bool floats_pass(const float *got, const float *expected, struct tolerance tolerance)
{
    int failures = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        failures |= float_fails(got[i], expected[i], tolerance);
    }
    return !failures;
}

static bool doubles_pass(const double *got, const double *expected, struct tolerance tolerance)
{
    double failures = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        double excess = fabs(got[i] - expected[i]) - tolerance.rtol * fabs(expected[i]);
        failures = excess <= tolerance.atol ? failures : 1;
    }
    return failures == 0;
}

static bool halves_pass(const uint16_t *got, const uint16_t *expected, struct tolerance tolerance)
{
    int failures = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        failures |= float_fails(half_to_float(got[i]), half_to_float(expected[i]), tolerance);
    }
    return !failures;
}

static bool bfloats_pass(const uint16_t *got, const uint16_t *expected, struct tolerance tolerance)
{
    int failures = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        failures |=
            float_fails(bfloat16_to_float(got[i]), bfloat16_to_float(expected[i]), tolerance);
    }
    return !failures;
}

static const void *element_at(const struct comparison *comparison, const void *data, size_t index)
{
    return (const char *)data + index * element_infos[comparison->arg->type].size;
}

static bool same_bits(const struct comparison *comparison, const void *a, const void *b,
                      size_t index, size_t count)
{
    return memcmp(element_at(comparison, a, index), element_at(comparison, b, index),
                  count * element_infos[comparison->arg->type].size) == 0;
}

static bool block_passes(const struct comparison *comparison, size_t first)
{
    const void *got = element_at(comparison, comparison->got, first);
    const void *expected = element_at(comparison, comparison->expected, first);
    switch (comparison->arg->type) {
    case ELEMENT_FLOAT:
        return floats_pass(got, expected, comparison->tolerance);
    case ELEMENT_DOUBLE:
        return doubles_pass(got, expected, comparison->tolerance);
    case ELEMENT_HALF:
        return halves_pass(got, expected, comparison->tolerance);
    case ELEMENT_BFLOAT16:
        return bfloats_pass(got, expected, comparison->tolerance);
    default:
        return false;
    }
}

bool comparison_is_poison(const struct comparison *comparison, const void *data, size_t index)
{
    if (comparison->arg->role != ARG_OUT) {
        return false;
    }
    if (comparison->start) {
        return same_bits(comparison, data, comparison->start, index, 1);
    }
    unsigned char poison[sizeof(double)];
    memset(poison, arg_poison(comparison->arg), sizeof poison);
    return memcmp(element_at(comparison, data, index), poison,
                  element_infos[comparison->arg->type].size) == 0;
}

static double allowed_error(const struct comparison *comparison, double expected)
{
    return comparison->tolerance.rtol * fabs(expected) + comparison->tolerance.atol;
}

// Exact where it is small, though a double cannot hold each 64-bit integer.
static double integer_distance(const struct comparison *comparison, size_t index)
{
    enum element_type type = comparison->arg->type;
    double distance = fabs(element_load(type, comparison->got, index) -
                           element_load(type, comparison->expected, index));
    if (element_infos[type].size < sizeof(uint64_t) || distance > 0x1p53) {
        return distance;
    }
    uint64_t got = ((const uint64_t *)comparison->got)[index];
    uint64_t expected = ((const uint64_t *)comparison->expected)[index];
    return fmin((double)(got - expected), (double)(expected - got));
}

// How far beyond its tolerance an element is: positive if it fails.
static double excess_at(const struct comparison *comparison, size_t index)
{
    enum element_type type = comparison->arg->type;
    double got = element_load(type, comparison->got, index);
    double expected = element_load(type, comparison->expected, index);
    if (comparison->unstable && comparison->unstable[index] && isfinite(got)) {
        return 0;
    }
    if (element_infos[type].is_real && isfinite(got) && isfinite(expected)) {
        return fabs(got - expected) - allowed_error(comparison, expected);
    }
    if (same_bits(comparison, comparison->got, comparison->expected, index, 1)) {
        return 0;
    }
    if (!element_infos[type].is_real) {
        return integer_distance(comparison, index) - allowed_error(comparison, expected);
    }
    bool both_nan = isnan(got) && isnan(expected) &&
                    !comparison_is_poison(comparison, comparison->expected, index);
    bool hides_missing_write =
        !comparison->arg->partial && comparison_is_poison(comparison, comparison->got, index);
    return both_nan && !hides_missing_write ? 0 : INFINITY;
}

struct mismatch compare_output(const struct comparison *comparison)
{
    if (comparison->arg->member_count && !comparison->arg->left_to_check) {
        return compare_members(comparison);
    }
    struct mismatch mismatch = {0};
    double worst = 0;
    size_t count = comparison->arg->left_to_check ? 0 : comparison->arg->count;
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = count - first < BLOCK ? count - first : BLOCK;
        if (same_bits(comparison, comparison->got, comparison->expected, first, length) ||
            (length == BLOCK && block_passes(comparison, first))) {
            continue;
        }
        for (size_t i = first; i < first + length; i++) {
            double excess = excess_at(comparison, i);
            if (excess > 0) {
                mismatch.count++;
                mismatch.unwritten += comparison_is_poison(comparison, comparison->got, i);
                mismatch.worst = excess > worst ? i : mismatch.worst;
                worst = fmax(worst, excess);
            }
        }
    }
    return mismatch;
}

static void append_advice(const struct comparison *comparison, const struct mismatch *mismatch,
                          struct error *out)
{
    const struct workload_arg *arg = comparison->arg;
    double got = element_load(arg->type, comparison->got, mismatch->worst);
    double expected = element_load(arg->type, comparison->expected, mismatch->worst);
    if (mismatch->unwritten > mismatch->count / 2) {
        error_append(out,
                     ". %zu were left unwritten, or were read before they were written; if the "
                     "kernel adds to '%s', give it \"role\": \"inout\"",
                     mismatch->unwritten, arg->name);
    } else if (comparison_is_poison(comparison, comparison->expected, mismatch->worst)) {
        error_append(out, ". The reference leaves that element unwritten, and so must the kernel");
    } else if (allowed_error(comparison, expected) > 0 && isfinite(got) && isfinite(expected)) {
        error_append(out, " within %.2g", allowed_error(comparison, expected));
        if (fabs(got - expected) < 1000 * allowed_error(comparison, expected)) {
            error_append(out, ". If that is only rounding, raise the arg's \"rtol\" or \"atol\"");
        }
    }
}

void mismatch_describe(const struct comparison *comparison, const struct mismatch *mismatch,
                       struct error *out)
{
    const struct workload_arg *arg = comparison->arg;
    if (arg->member_count) {
        compare_members_describe(comparison, out);
        return;
    }
    error_set(out, ERROR_INPUT,
              "'%s' is wrong in %zu of %zu elements; worst at index %zu: got %s, expected %s",
              arg->name, mismatch->count, (size_t)arg->count, mismatch->worst,
              element_text(arg->type, comparison->got, mismatch->worst).text,
              element_text(arg->type, comparison->expected, mismatch->worst).text);
    append_advice(comparison, mismatch, out);
}
