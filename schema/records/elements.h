// Reads, writes and generates the elements of a buffer, of whatever type.
#pragma once

#include "base/text.h"
#include "schema/records/workload.h"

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

// Rounds to a 16-bit format that has this many bits after the binary point.
uint16_t narrow_real(double value, int fraction_bits);

// 64-bit integers are rounded. This and the next are inline, for loops over gigabytes.
static inline double element_load(enum element_type type, const void *data, size_t index)
{
    switch (type) {
    case ELEMENT_INT8:
        return ((const int8_t *)data)[index];
    case ELEMENT_UINT8:
        return ((const uint8_t *)data)[index];
    case ELEMENT_INT16:
        return ((const int16_t *)data)[index];
    case ELEMENT_UINT16:
        return ((const uint16_t *)data)[index];
    case ELEMENT_INT32:
        return ((const int32_t *)data)[index];
    case ELEMENT_UINT32:
        return ((const uint32_t *)data)[index];
    case ELEMENT_INT64:
        return (double)((const int64_t *)data)[index];
    case ELEMENT_UINT64:
        return (double)((const uint64_t *)data)[index];
    case ELEMENT_HALF:
        return half_to_float(((const uint16_t *)data)[index]);
    case ELEMENT_BFLOAT16:
        return bfloat16_to_float(((const uint16_t *)data)[index]);
    case ELEMENT_FLOAT:
        return ((const float *)data)[index];
    default:
        return ((const double *)data)[index];
    }
}

// Takes the member of `value` that suits the type. Reals are rounded to the nearest.
static inline void element_store(enum element_type type, void *data, size_t index,
                                 struct arg_value value)
{
    switch (type) {
    case ELEMENT_INT8:
    case ELEMENT_UINT8:
        ((uint8_t *)data)[index] = (uint8_t)value.integer;
        break;
    case ELEMENT_INT16:
    case ELEMENT_UINT16:
        ((uint16_t *)data)[index] = (uint16_t)value.integer;
        break;
    case ELEMENT_INT32:
    case ELEMENT_UINT32:
        ((uint32_t *)data)[index] = (uint32_t)value.integer;
        break;
    case ELEMENT_INT64:
    case ELEMENT_UINT64:
        ((int64_t *)data)[index] = value.integer;
        break;
    case ELEMENT_HALF:
        ((uint16_t *)data)[index] = narrow_real(value.real, 10);
        break;
    case ELEMENT_BFLOAT16:
        ((uint16_t *)data)[index] = narrow_real(value.real, 7);
        break;
    case ELEMENT_FLOAT:
        ((float *)data)[index] = (float)value.real;
        break;
    default:
        ((double *)data)[index] = value.real;
    }
}
