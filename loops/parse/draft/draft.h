// Drafts the spec of a kernel from its source.
#pragma once

#include "base/error.h"
#include "base/text.h"

// {"spec": ..., "musts": [...], "guesses": [...]}, or null. `source` is in the current folder,
// `entry` may be null, and `flags` are -I options and perhaps an -x.
char *draft_json(const char *source, const char *entry, const struct strings *flags,
                 struct error *err);
