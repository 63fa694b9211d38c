// The kernel's signature, as the templates' fields.
#pragma once

#include "cli/dispatch/library.h"
#include "cli/dispatch/template.h"

// Sets ENTRY, RESULT, PARAMETERS and ARGUMENTS, and for the keys, KEY_PARAMETERS, KEY_ARGUMENTS and
// KEY_NAMES. Parameters are named by number, since an arg's name may be a keyword or a macro.
void prototype_fields(const struct library *library, struct fields *out);
