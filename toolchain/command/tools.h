// The installed programs that a command is built and run with, which are part of its task.
#pragma once

#include "schema/records/device.h"
#include "space/spec/spec.h"

// As compiler_identify().
char *tools_identify(const struct spec *spec, const struct device *device, struct error *err);

// The name and version of the installed program that a kernel's build step runs, to be freed.
// Empty if it is the project's own.
char *tools_identify_build(const struct spec *spec, struct error *err);

// A text, to be freed, that changes when the file of the build's or the run's program does.
NEVER_NULL char *tools_stamp(const struct spec *spec);
