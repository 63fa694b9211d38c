// Processors' instruction sets: how each is detected, and how a compiler is told to use it.
#pragma once

#include <stdint.h>

#include "base/text.h"

enum cpu_register {
    CPU_EAX,
    CPU_EBX,
    CPU_ECX,
    CPU_EDX,
};

enum {
    CPU_HWCAP = 16, // The entries of Linux's auxiliary vector.
    CPU_HWCAP2 = 26,
};

struct cpu_feature {
    const char *name; // As a device lists it.
    const char *flag; // What its family puts after `flag_prefix`. Null if it needs none.
    uint32_t leaf;    // CPUID's leaf, or the entry of the auxiliary vector.
    uint32_t subleaf;
    enum cpu_register word;
    uint32_t bit;
    uint32_t os_state; // The bits of XCR0 that the OS must have set.
};

struct cpu_family {
    const char *name;     // The first part of a GNU triplet.
    const char *baseline; // The flag for a processor with none of the features.
    const char *flag_prefix;
    bool flags_join; // The features' flags extend the baseline's, as one word.
    const struct cpu_feature *features;
    size_t feature_count;
};

// Null for an architecture whose features we do not know.
const struct cpu_family *cpu_family_of(const char *abi);

// `features` is a device's list.
bool cpu_features_contain(const char *features, const char *name);

// Appends the flags with which gcc and clang use just these features. Unknown names are skipped.
void cpu_feature_flags(const char *abi, const char *features, struct strings *out);

// The widest vector instruction set in the list, or null.
const char *cpu_vector_feature(const char *features);

struct cpu_vectors {
    int bytes;
    int registers;
};

// The widest vectors that have a fixed size there.
struct cpu_vectors cpu_vectors_of(const char *abi, const char *features);

// This process's processor, or the one that it is being emulated on. Appends each usable feature,
// and returns the model, to be freed. Where cores differ in model, it is that of CPU number `cpu`.
NEVER_NULL char *cpu_probe(int cpu, struct strings *features);

// Linux ends a process that uses AMX without having asked. Permission lasts through fork(), and
// not through exec(). Does nothing on other processors.
void cpu_request_amx(void);

// The triplet that this program was built for.
NEVER_NULL const char *cpu_abi(void);
