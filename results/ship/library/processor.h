// The kinds of processor that a library has code for.
#pragma once

#include "results/ship/target.h"

struct processor {
    char *name;           // Its kind, or what stands for any processor.
    struct device device; // With the library's ABI.
    bool is_baseline;     // It stands for any processor of the architecture.
};

struct processors {
    struct processor *items;
    size_t count;
};

// Adds the device unless it is there. Those with more features come first.
void processors_add(struct processors *list, const struct device *device, const char *abi);
void processors_add_baseline(struct processors *list, const char *abi);
void processors_clear(struct processors *list);

// True if this machine can run the processor's code.
bool processor_runs_here(const struct processor *processor);

// True if one of the flags chooses instruction sets.
bool flags_choose_instructions(const struct strings *flags, const char *abi);

// Spells out what "native" means on the device, so that the code needs just its features.
void flags_spell_out_native(struct strings *flags, const struct device *device);

// Replaces every choice of instruction sets, made for `abi`, with the device's features.
void flags_retarget(struct strings *flags, const char *abi, const struct device *device);

// The one of those two that suits the processor.
void flags_fit(struct strings *flags, const struct processor *processor);
