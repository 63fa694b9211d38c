// Reads, writes and generates the elements of a buffer, of whatever type.
#pragma once

#include "base/text.h"
#include "schema/records/workload.h"

// 64-bit integers are rounded.
double element_load(enum element_type type, const void *data, size_t index);

// Takes the member of `value` that suits the type. Reals are rounded to the nearest.
void element_store(enum element_type type, void *data, size_t index, struct arg_value value);

// With as many digits as the type holds.
struct short_text element_text(enum element_type type, const void *data, size_t index);

// Fills an input from its range, or else from its type's usual one. Equal seeds give equal bytes on
// every machine.
void elements_generate(const struct workload_arg *arg, uint64_t seed, void *data);

// IEEE half precision, which not every compiler has a type for. Loops over this vectorise.
static inline float half_to_float(uint16_t half)
{
    uint32_t magnitude = half & 0x7fffU;
    union {
        uint32_t bits;
        float value;
    } wide = {magnitude << 13};
    wide.value *= 0x1p112F;
    wide.bits |= (magnitude >= 0x7c00 ? 0x7f800000U : 0) | (uint32_t)(half & 0x8000U) << 16;
    return wide.value;
}

static inline float bfloat16_to_float(uint16_t bfloat)
{
    union {
        uint32_t bits;
        float value;
    } wide = {(uint32_t)bfloat << 16};
    return wide.value;
}
