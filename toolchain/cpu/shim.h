// The function through which a worker calls a kernel.
#pragma once

#include "toolchain/cpu/host.h"

// Its source, to be freed. Appends the options that compile it.
NEVER_NULL char *shim_source(const struct host *host, const struct settings *settings,
                             const char *symbol, struct strings *options);
