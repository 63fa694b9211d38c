// The configurations that a search tries first, after the default.
#pragma once

#include "space/spec/spec.h"

// Checks that the spec's "start" is a list of objects that name the space's knobs.
bool start_check(const struct spec *spec, const struct space *space, struct error *err);

// Appends them as JSON: the spec's own, and then those that a derived schedule has for the device's
// registers and caches. Knobs that one leaves out are as in `default_config`, and those that are
// invalid on this shape are skipped.
bool start_list(const struct problem *problem, const struct device *device,
                const uint32_t *default_config, struct strings *out, struct error *err);
