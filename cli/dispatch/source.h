// The text of a library's generated files, each to be freed. None holds a date or a path.
#pragma once

#include "cli/dispatch/library.h"
#include "space/translate.h"

// Null if a value that the dispatcher has to work out cannot be put into C.
char *source_of_dispatcher(const struct library *library, const char *fingerprint,
                           struct error *err);
NEVER_NULL char *source_of_header(const struct library *library, const char *fingerprint);

// A version script or, for Windows, a module definition.
NEVER_NULL char *source_of_exports(const struct library *library);

// Into the dispatcher's C, in which the open variables are parts of `shape`.
struct translation variant_translation(const struct library *library,
                                       const struct variant *variant);
