#include "results/ship/target.h"

#include "base/machine/cpu.h"
#include "toolchain/cpu/language.h"
#include "toolchain/toolchain.h"

const char *const target_examples[] = {"x86_64-linux-gnu", "aarch64-linux-gnu",
                                       "x86_64-w64-mingw32", NULL};

bool target_check(const char *abi, struct error *err)
{
    return (cpu_family_of(abi) && (abi_is_windows(abi) || strstr(abi, "-linux-"))) ||
           error_input(err, "cannot build for '%s': the targets are %s, %s, %s and their like", abi,
                       target_examples[0], target_examples[1], target_examples[2]);
}

const char *target_language(size_t index)
{
    return index < LANGUAGE_COUNT ? languages[index].name : NULL;
}

char *target_compiler(const char *abi, const char *language)
{
    const struct spec spec = {.folder = ".", .language = (char *)language};
    return compiler_identify(&spec, &(struct device){.abi = (char *)abi}, &(struct error){0});
}

struct device target_baseline(const char *abi)
{
    return device_copy(
        &(struct device){.backend = "cpu", .model = "", .abi = (char *)abi, .features = ""});
}

bool abi_same_architecture(const char *abi, const char *other)
{
    return strncmp(abi, other, strcspn(abi, "-") + 1) == 0;
}

bool abi_is_windows(const char *abi)
{
    return strstr(abi, "-mingw") != NULL;
}

char *abi_tool(const char *abi, const char *tool)
{
    return strcmp(abi, cpu_abi()) == 0 ? xstrdup(tool) : xformat("%s-%s", abi, tool);
}
