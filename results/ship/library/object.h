// One configuration as an object file, which no flag of the user's build can change.
#pragma once

#include "results/ship/handover.h"
#include "results/ship/library/processor.h"

// An input error unless the kernel can be compiled into an object of this name.
bool object_check(const struct spec *spec, const char *path, struct error *err);

// One object or source serves all of a shared winner's shapes only if calls pass what they differ
// in.
bool object_check_shapes(const struct query *query, struct error *err);

// Compiles the first pick for `device`. The kernel keeps all its global names. Where a call needs
// preparing, its entry point does that as a library's does.
bool object_write(struct handover *handover, const struct answer *answer,
                  const struct device *device, const char *sysroot, const char *path,
                  struct error *err);
