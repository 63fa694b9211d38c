#include "schema/records/elements.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/rng.h"
#include "schema/records/members.h"

uint16_t narrow_real(double value, int fraction_bits)
{
    int infinity = 0x7fff >> fraction_bits << fraction_bits;
    int bias = (infinity >> fraction_bits) / 2;
    int sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) {
        return (uint16_t)(sign | (isnan(value) ? 0x7ffe : infinity));
    }
    int exponent = fabs(value) < ldexp(1, 1 - bias) ? 1 - bias : ilogb(value);
    int significand = (int)rint(ldexp(fabs(value), fraction_bits - exponent));
    int magnitude = ((exponent + bias - 1) << fraction_bits) + significand;
    return (uint16_t)(sign | (magnitude < infinity ? magnitude : infinity));
}

struct short_text element_text(enum element_type type, const void *data, size_t index)
{
    struct short_text out;
    const struct element_info *info = &element_infos[type];
    if (type == ELEMENT_INT64) {
        snprintf(out.text, sizeof out.text, "%" PRId64, ((const int64_t *)data)[index]);
    } else if (type == ELEMENT_UINT64) {
        snprintf(out.text, sizeof out.text, "%" PRIu64, ((const uint64_t *)data)[index]);
    } else {
        int digits = info->is_real ? 2 * (int)info->size + 1 : 10;
        snprintf(out.text, sizeof out.text, "%.*g", digits, element_load(type, data, index));
    }
    return out;
}

static void generate_reals(const struct workload_arg *arg, struct rng *rng, void *data)
{
    double low = arg->has_range ? arg->low : -1;
    double width = arg->has_range ? arg->high - arg->low : 2;
    for (size_t i = 0; i < arg->count; i++) {
        // Volatile, since a fused multiply-add would round differently where there is one.
        volatile double step = width * rng_unit(rng);
        element_store(arg->type, data, i, (struct arg_value){.real = low + step});
    }
}

// The bits of the nearest 64-bit integer, signed or not.
static uint64_t integer_bits(double value, bool is_signed)
{
    if (value >= (is_signed ? 0x1p63 : 0x1p64)) {
        return is_signed ? INT64_MAX : UINT64_MAX;
    }
    return value < 0 ? (uint64_t)(int64_t)fmax(value, -0x1p63) : (uint64_t)value;
}

static void generate_integers(const struct workload_arg *arg, struct rng *rng, void *data)
{
    enum {
        SMALL_SPAN = 64 // Long sums of products stay within 32 bits.
    };
    const struct element_info *info = &element_infos[arg->type];
    uint64_t low = 0;
    uint64_t span = info->size > 2 ? SMALL_SPAN : 0; // 0 for every pattern of bits.
    if (arg->has_range) {
        low = integer_bits(ceil(arg->low), info->is_signed);
        span = integer_bits(fmax(floor(arg->high), ceil(arg->low)), info->is_signed) - low + 1;
    }
    for (size_t i = 0; i < arg->count; i++) {
        uint64_t draw = span ? low + rng_below(rng, span) : rng_next(rng);
        element_store(arg->type, data, i, (struct arg_value){.integer = (int64_t)draw});
    }
}

void elements_generate(const struct workload_arg *arg, uint64_t seed, void *data)
{
    struct rng rng = {rng_mix(seed + 1)};
    if (arg->member_count) {
        members_draw(arg, data, elements_generate, seed);
    } else if (element_infos[arg->type].is_real) {
        generate_reals(arg, &rng, data);
    } else {
        generate_integers(arg, &rng, data);
    }
}
