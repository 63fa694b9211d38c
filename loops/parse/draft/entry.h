// Which of a source's functions is the kernel.
#pragma once

#include "loops/parse/tree.h"

// What must follow the source for `entry`, which may be null, to be found. To be freed.
NEVER_NULL char *entry_preparation(const char *entry);

// `entry` as a spec gives it. A null cursor if the unit defines no such function.
CXCursor entry_find(const struct c_unit *unit, const char *entry);

// The one that is named like the file, or else the only one that can be meant. To be freed.
char *entry_choose(const struct c_unit *unit, struct error *err);

// Says what the unit does define. False.
bool entry_is_missing(const struct c_unit *unit, const char *entry, struct error *err);
