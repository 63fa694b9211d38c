#include "results/ship/library/processor.h"

#include "base/machine/cpu.h"
#include "base/machine/topology.h"
#include "toolchain/toolchain.h"

static bool is_performance_core(const struct processor *processor)
{
    const char *kind = processor->device.core_kind;
    return kind && strcmp(kind, CORE_KIND_QUICKEST) == 0;
}

static size_t count_features(const struct processor *processor)
{
    size_t count = 0;
    for (const char *at = processor->device.features; *at; at++) {
        count += at[1] == ' ' || !at[1];
    }
    return count;
}

static int compare_processors(const void *one, const void *other)
{
    const struct processor *a = one;
    const struct processor *b = other;
    int lead = (int)count_features(b) - (int)count_features(a);
    lead = lead ? lead : is_performance_core(b) - is_performance_core(a);
    return lead ? lead : strcmp(a->name, b->name);
}

void processors_add(struct processors *list, const struct device *device, const char *abi)
{
    char *kind = device_kind(device);
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, kind) == 0) {
            free(kind);
            return;
        }
    }
    struct processor *added = ARRAY_PUSH(list->items, list->count);
    *added = (struct processor){kind, device_copy(device), .is_baseline = false};
    xstrset(&added->device.abi, abi);
    qsort(list->items, list->count, sizeof *list->items, compare_processors);
}

void processors_add_baseline(struct processors *list, const char *abi)
{
    char *name = xformat("any %.*s processor", (int)strcspn(abi, "-"), abi);
    *ARRAY_PUSH(list->items, list->count) =
        (struct processor){name, target_baseline(abi), .is_baseline = true};
}

void processors_clear(struct processors *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        device_clear(&list->items[i].device);
    }
    free(list->items);
}

bool processor_runs_here(const struct processor *processor)
{
    struct device here;
    device_probe_cpu(&here);
    const struct cpu_family *family = cpu_family_of(here.abi);
    bool runs = abi_same_architecture(processor->device.abi, here.abi);
    for (size_t i = 0; runs && family && i < family->feature_count; i++) {
        const char *name = family->features[i].name;
        runs = !cpu_features_contain(processor->device.features, name) ||
               cpu_features_contain(here.features, name);
    }
    device_clear(&here);
    return runs;
}

static bool chooses_instructions(const char *flag, const char *abi)
{
    const struct cpu_family *family = cpu_family_of(abi);
    bool chooses = text_starts_with(flag, "-march=") || text_starts_with(flag, "-mcpu=") ||
                   strcmp(flag, "-msse4") == 0 || text_starts_with(flag, "-mavx512") ||
                   text_starts_with(flag, "-mavx10");
    for (size_t i = 0; !chooses && family && i < family->feature_count; i++) {
        chooses = text_starts_with(flag, "-m") && strcmp(flag + 2, family->features[i].name) == 0;
    }
    return chooses;
}

bool flags_choose_instructions(const struct strings *flags, const char *abi)
{
    bool chooses = false;
    for (size_t i = 0; i < flags->count; i++) {
        chooses |= chooses_instructions(flags->items[i], abi);
    }
    return chooses;
}

void flags_spell_out_native(struct strings *flags, const struct device *device)
{
    bool is_here = device_is_this_machine(device);
    struct strings meaning = {0};
    cpu_feature_flags(device->abi, device->features, &meaning);
    if (is_here) {
        strings_add(&meaning, "-mtune=native");
    }
    struct strings fitted = {0};
    toolchain_resolve_native(flags, &meaning, !is_here, &fitted);
    strings_clear(&meaning);
    strings_clear(flags);
    *flags = fitted;
}

void flags_retarget(struct strings *flags, const char *abi, const struct device *device)
{
    struct strings fitted = {0};
    cpu_feature_flags(device->abi, device->features, &fitted);
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (!chooses_instructions(flag, abi) && !text_starts_with(flag, "-mtune=")) {
            strings_add(&fitted, flag);
        }
    }
    strings_clear(flags);
    *flags = fitted;
}

void flags_fit(struct strings *flags, const struct processor *processor)
{
    if (processor->is_baseline) {
        flags_retarget(flags, processor->device.abi, &processor->device);
    } else {
        flags_spell_out_native(flags, &processor->device);
    }
}
