// The text of a library's generated files, each to be freed. None holds a date or a path.
#pragma once

#include "results/ship/library/library.h"

// Null if a value that the dispatcher has to work out cannot be put into C.
char *source_of_dispatcher(const struct library *library, struct error *err);

// The same for an entry point that calls the only variant.
char *source_of_wrapper(const struct library *library, struct error *err);
NEVER_NULL char *source_of_header(const struct library *library);

// A version script or, for Windows, a module definition.
NEVER_NULL char *source_of_exports(const struct library *library);
