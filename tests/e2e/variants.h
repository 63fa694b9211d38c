// Kernels whose knob V chooses a variant, of which 0 is the default.
#pragma once

#include "tests/support/shell.h"

struct variants {
    const char *source; // May use the C library, and EACH(i, n) for a loop.
    const char *keys;   // The spec's others, with ' for ".
};

#define SIZE_N(n) "'shape': {'n': " #n "}, "
#define ARG_N "{'name': 'n', 'type': 'int', 'value': 'n'}, "
#define BUFFER(name, type, more) "{'name': '" #name "', 'type': '" #type "', 'size': 'n'" more "}"
#define OUT ", 'role': 'out'"
#define RETURNS(type) ", {'name': 'r', 'type': '" #type "', 'role': 'return'}"

// Writes k.c and k.json, with V from 0 to 7.
void variants_write(const struct variants *variants);

// What `tune try` says of one, which must end in this exit status.
const char *variant_try(int variant, int status);
