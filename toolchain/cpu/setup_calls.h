// A set-up that calls functions of the kernel's own source.
#pragma once

#include "toolchain/cpu/host.h"

// Appends its objects. Gives the symbol of its setup(), to be freed, or null.
char *setup_calls_compile(const struct host *host, struct attempt *attempt,
                          struct strings *objects);
