#include "toolchain/gpu/cuda_flags.h"

enum flag_use {
    FLAG_KEPT,
    FLAG_FOR_HOST,
    FLAG_ARCHITECTURE,
    FLAG_GENCODE,
};

// Those whose value may be the next word.
static const struct valued_flag {
    const char *name;
    enum flag_use use;
} valued_flags[] = {
    {"-arch", FLAG_ARCHITECTURE},   {"--gpu-architecture", FLAG_ARCHITECTURE},
    {"-gencode", FLAG_GENCODE},     {"--generate-code", FLAG_GENCODE},
    {"-code", FLAG_GENCODE},        {"--gpu-code", FLAG_GENCODE},
    {"-Xcompiler", FLAG_FOR_HOST},  {"--compiler-options", FLAG_FOR_HOST},
    {"-Xlinker", FLAG_FOR_HOST},    {"--optimize", FLAG_FOR_HOST},
    {"-Werror", FLAG_FOR_HOST},     {"-Xptxas", FLAG_KEPT},
    {"--ptxas-options", FLAG_KEPT}, {"-std", FLAG_KEPT},
    {"--std", FLAG_KEPT},
};

static const struct valued_flag *find_valued(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(valued_flags); i++) {
        size_t length = strlen(valued_flags[i].name);
        if (text_starts_with(flag, valued_flags[i].name) && strchr("=", flag[length])) {
            return &valued_flags[i];
        }
    }
    return NULL;
}

// nvcc optimises device code whatever -O says.
static bool is_for_host(const char *flag)
{
    return text_starts_with(flag, "-O") || text_starts_with(flag, "-W") ||
           strcmp(flag, "-g") == 0 || strcmp(flag, "-m64") == 0;
}

// A list of architectures serves many GPUs. It matters here only if it has a variant of this one,
// such as sm_90a.
static void choose_variant(const char *value, const char *device, char **architecture)
{
    const char *found = strstr(value, device);
    size_t length = strlen(device);
    if (found && found[length] && strchr("af", found[length])) {
        free(*architecture);
        *architecture = xstrndup(found, length + 1);
    }
}

void cuda_flags_for_cubin(const struct strings *flags, const char *device, struct strings *out)
{
    char *architecture = xstrdup(device);
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        const struct valued_flag *valued = find_valued(flag);
        if (!valued) {
            if (!is_for_host(flag)) {
                strings_add(out, flag);
            }
            continue;
        }
        const char *sign = flag + strlen(valued->name);
        const char *value = *sign ? sign + 1 : i + 1 < flags->count ? flags->items[++i] : "";
        if (valued->use == FLAG_KEPT) {
            strings_format(out, "%s=%s", valued->name, value);
        } else if (valued->use == FLAG_ARCHITECTURE && text_starts_with(value, "sm_")) {
            xstrset(&architecture, value);
        } else if (valued->use == FLAG_GENCODE) {
            choose_variant(value, device, &architecture);
        }
    }
    strings_format(out, "-arch=%s", architecture);
    free(architecture);
}

void cuda_flags_for_object(const struct strings *flags, const char *device, struct strings *out)
{
    bool names_one = false;
    for (size_t i = 0; i < flags->count; i++) {
        const struct valued_flag *valued = find_valued(flags->items[i]);
        names_one |= valued && (valued->use == FLAG_ARCHITECTURE || valued->use == FLAG_GENCODE);
    }
    strings_add_all(out, flags);
    if (device && !names_one) {
        strings_format(out, "-arch=%s", device);
    }
}

bool cuda_flags_need_nvcc(const struct strings *flags)
{
    bool found = false;
    for (size_t i = 0; i < flags->count; i++) {
        const char *name = flags->items[i] + strspn(flags->items[i], "-");
        found |= text_starts_with(name, "expt-") || text_starts_with(name, "extended-lambda") ||
                 text_starts_with(name, "ccbin") || text_starts_with(name, "isystem");
    }
    return found;
}
