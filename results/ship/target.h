// The targets that a kernel can be compiled for, by their GNU triplets.
#pragma once

#include "schema/records/device.h"

// One of each sort, and then null.
extern const char *const target_examples[];

// An input error unless a library can be built for it.
bool target_check(const char *abi, struct error *err);

// The languages that are compiled for a processor, and then null.
const char *target_language(size_t index);

// The name and version of its compiler for one of them, to be freed. Null if it is not installed.
char *target_compiler(const char *abi, const char *language);

// A processor with no features beyond its architecture's. Clear the result.
struct device target_baseline(const char *abi);

bool abi_same_architecture(const char *abi, const char *other);
bool abi_is_windows(const char *abi);

// "ar", or a cross toolchain's "aarch64-linux-gnu-ar".
NEVER_NULL char *abi_tool(const char *abi, const char *tool);
