#include "base/machine/cpu.h"

enum {
    STATE_AVX = 0x6,
    STATE_AVX512 = 0xe6,
    STATE_AMX = 0x60000,
};

#define EXTENDED 0x80000001U
#define CPUID(name, leaf, subleaf, word, bit, state)      \
    {                                                     \
        name, name, leaf, subleaf, CPU_##word, bit, state \
    }

// Only what changes the code that a compiler emits, or what a program's intrinsics may use.
static const struct cpu_feature x86_features[] = {
    CPUID("sse3", 1, 0, ECX, 0, 0),
    CPUID("pclmul", 1, 0, ECX, 1, 0),
    CPUID("ssse3", 1, 0, ECX, 9, 0),
    CPUID("fma", 1, 0, ECX, 12, STATE_AVX),
    CPUID("cx16", 1, 0, ECX, 13, 0),
    CPUID("sse4.1", 1, 0, ECX, 19, 0),
    CPUID("sse4.2", 1, 0, ECX, 20, 0),
    CPUID("movbe", 1, 0, ECX, 22, 0),
    CPUID("popcnt", 1, 0, ECX, 23, 0),
    CPUID("aes", 1, 0, ECX, 25, 0),
    CPUID("avx", 1, 0, ECX, 28, STATE_AVX),
    CPUID("f16c", 1, 0, ECX, 29, STATE_AVX),
    CPUID("bmi", 7, 0, EBX, 3, 0),
    CPUID("avx2", 7, 0, EBX, 5, STATE_AVX),
    CPUID("bmi2", 7, 0, EBX, 8, 0),
    CPUID("avx512f", 7, 0, EBX, 16, STATE_AVX512),
    CPUID("avx512dq", 7, 0, EBX, 17, STATE_AVX512),
    CPUID("adx", 7, 0, EBX, 19, 0),
    CPUID("avx512ifma", 7, 0, EBX, 21, STATE_AVX512),
    CPUID("avx512cd", 7, 0, EBX, 28, STATE_AVX512),
    CPUID("sha", 7, 0, EBX, 29, 0),
    CPUID("avx512bw", 7, 0, EBX, 30, STATE_AVX512),
    CPUID("avx512vl", 7, 0, EBX, 31, STATE_AVX512),
    CPUID("avx512vbmi", 7, 0, ECX, 1, STATE_AVX512),
    CPUID("avx512vbmi2", 7, 0, ECX, 6, STATE_AVX512),
    CPUID("gfni", 7, 0, ECX, 8, 0),
    CPUID("vaes", 7, 0, ECX, 9, STATE_AVX),
    CPUID("vpclmulqdq", 7, 0, ECX, 10, STATE_AVX),
    CPUID("avx512vnni", 7, 0, ECX, 11, STATE_AVX512),
    CPUID("avx512bitalg", 7, 0, ECX, 12, STATE_AVX512),
    CPUID("avx512vpopcntdq", 7, 0, ECX, 14, STATE_AVX512),
    CPUID("avx512vp2intersect", 7, 0, EDX, 8, STATE_AVX512),
    CPUID("amx-bf16", 7, 0, EDX, 22, STATE_AMX),
    CPUID("avx512fp16", 7, 0, EDX, 23, STATE_AVX512),
    CPUID("amx-tile", 7, 0, EDX, 24, STATE_AMX),
    CPUID("amx-int8", 7, 0, EDX, 25, STATE_AMX),
    CPUID("avxvnni", 7, 1, EAX, 4, STATE_AVX),
    CPUID("avx512bf16", 7, 1, EAX, 5, STATE_AVX512),
    CPUID("sahf", EXTENDED, 0, ECX, 0, 0),
    CPUID("lzcnt", EXTENDED, 0, ECX, 5, 0),
    CPUID("sse4a", EXTENDED, 0, ECX, 6, 0),
    CPUID("prfchw", EXTENDED, 0, ECX, 8, 0),
    CPUID("xop", EXTENDED, 0, ECX, 11, STATE_AVX),
    CPUID("fma4", EXTENDED, 0, ECX, 16, STATE_AVX),
    CPUID("tbm", EXTENDED, 0, ECX, 21, 0),
};

static const struct cpu_feature arm_features[] = {
    {"neon", NULL, CPU_HWCAP, .bit = 1},     {"aes", "aes", CPU_HWCAP, .bit = 3},
    {"sha2", "sha2", CPU_HWCAP, .bit = 6},   {"crc", "crc", CPU_HWCAP, .bit = 7},
    {"lse", "lse", CPU_HWCAP, .bit = 8},     {"fp16", "fp16", CPU_HWCAP, .bit = 10},
    {"rcpc", "rcpc", CPU_HWCAP, .bit = 15},  {"sha3", "sha3", CPU_HWCAP, .bit = 17},
    {"sm4", "sm4", CPU_HWCAP, .bit = 19},    {"dotprod", "dotprod", CPU_HWCAP, .bit = 20},
    {"sve", "sve", CPU_HWCAP, .bit = 22},    {"fp16fml", "fp16fml", CPU_HWCAP, .bit = 23},
    {"sve2", "sve2", CPU_HWCAP2, .bit = 1},  {"sve2-bitperm", "sve2-bitperm", CPU_HWCAP2, .bit = 4},
    {"i8mm", "i8mm", CPU_HWCAP2, .bit = 13}, {"bf16", "bf16", CPU_HWCAP2, .bit = 14},
};

static const struct cpu_family families[] = {
    {"x86_64", "-march=x86-64", "-m", false, x86_features, COUNT_OF(x86_features)},
    {"aarch64", "-march=armv8-a", "+", true, arm_features, COUNT_OF(arm_features)},
};

const struct cpu_family *cpu_family_of(const char *abi)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (text_starts_with(abi, families[i].name) && abi[strlen(families[i].name)] == '-') {
            return &families[i];
        }
    }
    return NULL;
}

bool cpu_features_contain(const char *features, const char *name)
{
    for (const char *at = features; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == strlen(name) && strncmp(at, name, length) == 0) {
            return true;
        }
        at += length;
    }
    return false;
}

// gcc's intrinsics for dot products and half floats need Armv8.2, which brought those features.
static const char *baseline_for(const struct cpu_family *family, const char *features)
{
    bool armv8_2 =
        cpu_features_contain(features, "dotprod") || cpu_features_contain(features, "sve");
    return armv8_2 && family->features == arm_features ? "-march=armv8.2-a" : family->baseline;
}

void cpu_feature_flags(const char *abi, const char *features, struct strings *out)
{
    const struct cpu_family *family = cpu_family_of(abi);
    if (!family) {
        return;
    }
    struct strings flags = {0};
    strings_add(&flags, baseline_for(family, features));
    for (size_t i = 0; i < family->feature_count; i++) {
        const struct cpu_feature *feature = &family->features[i];
        if (feature->flag && cpu_features_contain(features, feature->name)) {
            strings_format(&flags, "%s%s", family->flag_prefix, feature->flag);
        }
    }
    if (family->flags_join) {
        strings_add_owned(out, strings_join(&flags, ""));
    } else {
        strings_add_all(out, &flags);
    }
    strings_clear(&flags);
}

const char *cpu_vector_feature(const char *features)
{
    static const char *const widest_first[] = {"avx512f", "avx2", "avx", "sse4.2",
                                               "sve2",    "sve",  "neon"};
    for (size_t i = 0; i < COUNT_OF(widest_first); i++) {
        if (cpu_features_contain(features, widest_first[i])) {
            return widest_first[i];
        }
    }
    return NULL;
}

struct cpu_vectors cpu_vectors_of(const char *abi, const char *features)
{
    if (cpu_features_contain(features, "avx512f")) {
        return (struct cpu_vectors){64, 32};
    }
    return (struct cpu_vectors){cpu_features_contain(features, "avx") ? 32 : 16,
                                text_starts_with(abi, "x86_64") ? 16 : 32};
}
