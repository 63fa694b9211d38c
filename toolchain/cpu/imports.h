// What a shared library takes from others.
#pragma once

#include "base/text.h"

struct import {
    char *library; // Its soname.
    char *version;
    char *name;
    bool is_function;
};

// Starts as {0}. Sorted by library, version and name.
struct imports {
    struct import *items;
    size_t count;
};

// Adds the versioned functions and variables that a 64-bit ELF file needs.
void imports_add(struct imports *imports, const struct text *artifact);

struct imports imports_copy(const struct imports *imports);
void imports_clear(struct imports *imports);
