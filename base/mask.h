// Keeps what the environment holds out of messages that are stored or shown to others.
#pragma once

#include "base/text.h"

// Replaces values in `*message`, which may be null, by "${NAME}": those of this process's
// variables, and those of `more`, a list of "NAME=value" that may be null. What ordinary messages
// have in them by chance stays, unless its name is that of a secret: short words and numbers, paths
// that exist, and settings of the system and of compilers.
void mask_environment(char **message, const struct strings *more);

// Appends, as "NAME=value", the parts of an argv that look like secrets. The rest is the names of
// programs, files and targets, which a message must keep.
void mask_list_arguments(const struct strings *argv, struct strings *out);
