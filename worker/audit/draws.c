#include "worker/audit/draws.h"

#include <stdio.h>

#include "base/rng.h"
#include "schema/records/elements.h"
#include "schema/records/members.h"

// Products of a few of these neither overflow nor leave the normal numbers, in whatever order.
enum {
    SMALLEST_BITS = 20,
    HALF_BITS = 12,
    HALF_SMALLEST_BITS = 6,
};

enum {
    ONE_END_IN = 32
};

struct span span_fit(const struct workload_arg *arg, struct span span)
{
    const struct element_info *info = &element_infos[arg->type];
    int most = !info->is_real              ? 8 * (int)info->size - info->is_signed
               : arg->type == ELEMENT_HALF ? HALF_BITS
                                           : span.bits;
    return (struct span){span.bits < most ? span.bits : most,
                         info->is_signed ? span.signs : SIGNS_POSITIVE};
}

static bool is_negative(struct span span, uint64_t random)
{
    return (span.signs == SIGNS_NEGATIVE) | ((span.signs == SIGNS_BOTH) & random); // No branch.
}

// Each power of two is as likely as any other.
static void draw_reals(const struct workload_arg *arg, struct span span, struct rng *rng,
                       void *data)
{
    int smallest = arg->type == ELEMENT_HALF ? HALF_SMALLEST_BITS : SMALLEST_BITS;
    int lowest = span.bits < smallest ? span.bits : smallest;
    for (size_t i = 0; i < arg->count; i++) {
        uint64_t random = rng_next(rng);
        uint64_t exponent = 1023 - lowest + ((random >> 1 & 0x7ff) * (lowest + span.bits) >> 11);
        union {
            uint64_t bits;
            double real;
        } value = {(uint64_t)is_negative(span, random) << 63 | exponent << 52 | random >> 12};
        element_store(arg->type, data, i, (struct arg_value){.real = value.real});
    }
}

// Half are uniform, and half have a length that is. A few lie at the very ends.
static void draw_integers(const struct workload_arg *arg, struct span span, struct rng *rng,
                          void *data)
{
    for (size_t i = 0; i < arg->count; i++) {
        uint64_t choice = rng_next(rng);
        uint64_t magnitude = rng_next(rng) >> (64 - span.bits);
        magnitude >>= choice & 2 ? (choice >> 32) * span.bits >> 32 : 0;
        magnitude = (choice >> 2) % ONE_END_IN ? magnitude : UINT64_MAX >> (64 - span.bits);
        uint64_t bits = is_negative(span, choice) ? ~magnitude : magnitude;
        element_store(arg->type, data, i, (struct arg_value){.integer = (int64_t)bits});
    }
}

void draw_span(const struct workload_arg *arg, struct span span, uint64_t seed, void *data)
{
    struct rng rng = {rng_mix(seed + 1)};
    if (span.bits == 0) {
        elements_generate(arg, seed, data);
    } else {
        (element_infos[arg->type].is_real ? draw_reals : draw_integers)(arg, span_fit(arg, span),
                                                                        &rng, data);
    }
}

struct short_text span_words(const struct workload_arg *arg, struct span span)
{
    static const char *const kinds[] = {[SIGNS_BOTH] = "values of either sign up to ",
                                        [SIGNS_POSITIVE] = "values up to ",
                                        [SIGNS_NEGATIVE] = "negative values down to -"};
    struct short_text out;
    span = span_fit(arg, span);
    snprintf(out.text, sizeof out.text, "%s2**%d", kinds[span.signs], span.bits);
    return out;
}

static struct arg_value value_of(double number)
{
    return (struct arg_value){(int64_t)fmax(fmin(number, 0x1p62), -0x1p62), .real = number};
}

static double type_limit(const struct workload_arg *arg, int bits)
{
    return ldexp(1, span_fit(arg, (struct span){bits, SIGNS_BOTH}).bits) - 1;
}

static void ascend(const struct workload_arg *arg, uint64_t seed, void *data)
{
    (void)seed;
    double count = (double)arg->count;
    double low = arg->has_range ? arg->low : 0;
    double high = arg->has_range                     ? arg->high
                  : element_infos[arg->type].is_real ? 1
                                                     : fmin(count, type_limit(arg, 30));
    for (size_t i = 0; i < arg->count; i++) {
        element_store(arg->type, data, i, value_of(low + (high - low) * (double)i / count));
    }
}

static void draw_by_member(const struct workload_arg *arg, void *data,
                           void (*draw)(const struct workload_arg *, uint64_t, void *))
{
    if (arg->member_count) {
        members_draw(arg, data, draw, 0);
    } else {
        draw(arg, 0, data);
    }
}

void draw_ascending(const struct workload_arg *arg, void *data)
{
    draw_by_member(arg, data, ascend);
}

static void zero_out(const struct workload_arg *arg, uint64_t seed, void *data)
{
    (void)seed;
    struct arg_value zero = value_of(arg->has_range ? fmin(fmax(0, arg->low), arg->high) : 0);
    for (size_t i = 0; i < arg->count; i++) {
        element_store(arg->type, data, i, zero);
    }
}

void draw_zeros(const struct workload_arg *arg, void *data)
{
    draw_by_member(arg, data, zero_out);
}

bool has_ends(const struct workload_arg *arg)
{
    return !arg->member_count && !element_infos[arg->type].is_real &&
           (!arg->has_range || arg->high - arg->low < (double)arg->count);
}

void draw_end(const struct workload_arg *arg, bool is_lowest, void *data)
{
    const struct element_info *info = &element_infos[arg->type];
    double highest = info->size > 2 ? 63 : type_limit(arg, 16);
    double lowest = info->size > 2 || !info->is_signed ? 0 : -highest - 1;
    struct arg_value end = value_of(is_lowest ? (arg->has_range ? ceil(arg->low) : lowest)
                                              : (arg->has_range ? floor(arg->high) : highest));
    for (size_t i = 0; i < arg->count; i++) {
        element_store(arg->type, data, i, end);
    }
}

// No two args get the same, so that buffers that were equal differ.
struct arg_value draw_outlier(const struct workload_arg *arg, bool is_negative, size_t position)
{
    const int INTEGER_BITS = 12;
    const struct element_info *info = &element_infos[arg->type];
    if (arg->has_range) {
        return value_of(is_negative ? arg->low : arg->high);
    }
    double size = info->is_real ? fmin(fmax((double)arg->count, 64), type_limit(arg, SMALLEST_BITS))
                                : type_limit(arg, INTEGER_BITS);
    size -= (double)(position % 16) * (info->is_real ? size / 64 : 1);
    return value_of(!is_negative ? size : info->is_signed ? -size : 0);
}
