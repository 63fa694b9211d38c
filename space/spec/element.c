#include "space/spec/element.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "base/text.h"

// Besides the name in `element_infos`. C's are as wide as on the 64-bit systems that we run on.
static const char *const spellings[ELEMENT_TYPE_COUNT][12] = {
    [ELEMENT_INT8] = {"int8_t", "i8", "char", "signed char", "byte"},
    [ELEMENT_UINT8] = {"uint8_t", "u8", "unsigned char", "uchar", "ubyte"},
    [ELEMENT_INT16] = {"int16_t", "i16", "short", "short int", "signed short"},
    [ELEMENT_UINT16] = {"uint16_t", "u16", "unsigned short", "unsigned short int", "ushort"},
    [ELEMENT_INT32] = {"int32_t", "i32", "int", "signed", "signed int", "intc"},
    [ELEMENT_UINT32] = {"uint32_t", "u32", "unsigned", "unsigned int", "uint", "uintc"},
    [ELEMENT_INT64] = {"int64_t", "i64", "long", "long int", "long long", "long long int",
                       "longlong", "ssize_t", "ptrdiff_t", "intptr_t", "intp"},
    [ELEMENT_UINT64] = {"uint64_t", "u64", "unsigned long", "unsigned long int",
                        "unsigned long long", "unsigned long long int", "ulong", "ulonglong",
                        "size_t", "uintptr_t", "uintp"},
    [ELEMENT_HALF] = {"float16", "f16", "fp16", "_Float16", "__fp16", "__half", "float16_t"},
    [ELEMENT_BFLOAT16] = {"bf16", "__bf16", "bfloat16_t", "__nv_bfloat16"},
    [ELEMENT_FLOAT] = {"float32", "f32", "fp32", "single", "float32_t"},
    [ELEMENT_DOUBLE] = {"float64", "f64", "fp64", "float64_t"},
};

bool element_parse(const char *name, enum element_type *out, struct error *err)
{
    struct suggestion suggestion = {.typed = name};
    for (enum element_type type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        bool found = strcasecmp(name, element_infos[type].name) == 0;
        for (const char *const *spelling = spellings[type]; !found && *spelling; spelling++) {
            found = strcasecmp(name, *spelling) == 0;
        }
        if (found) {
            *out = type;
            return true;
        }
    }
    if (strchr(name, '*') || text_starts_with(name, "const ")) {
        return error_input(err, "'%.80s': give the element's type alone, as in \"float\"", name);
    }
    error_set(err, ERROR_INPUT, "unknown type '%.80s': the types are ", name);
    for (enum element_type type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        error_append(err, "%s%s", type ? ", " : "", element_infos[type].name);
        suggestion_offer(&suggestion, element_infos[type].name);
        for (const char *const *spelling = spellings[type]; *spelling; spelling++) {
            suggestion_offer(&suggestion, *spelling);
        }
    }
    error_append(err, "%s", suggestion_text(&suggestion).text);
    return false;
}

static double largest(enum element_type type)
{
    const struct element_info *info = &element_infos[type];
    if (!info->is_real) {
        return ldexp(1, 8 * info->size - info->is_signed) - 1;
    }
    return type == ELEMENT_HALF ? 65504 : type == ELEMENT_DOUBLE ? DBL_MAX : FLT_MAX;
}

bool element_check(enum element_type type, double number, struct error *err)
{
    const struct element_info *info = &element_infos[type];
    double high = largest(type);
    double low = info->is_real ? -high : info->is_signed ? -high - 1 : 0;
    return (number >= low && number <= high) ||
           error_input(err, "%s does not fit %s, which holds %.10g to %.10g",
                       number_text(number).text, info->name, low, high);
}
