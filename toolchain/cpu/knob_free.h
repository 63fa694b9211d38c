// Tells whether a source compiles to the same object whatever the knobs' macros are.
#pragma once

#include "toolchain/cpu/host.h"

// A quick first look, at the source's own text and the flags.
bool knob_free_text(const struct host *host, const char *text);

// Looks at every file in `rule`, which the compiler's -MD wrote for the source.
bool knob_free_headers(const struct host *host, const char *rule);
