// Stub libraries, which define only the symbols that a task's builds have used, under the real
// libraries' names and versions. Most of a link's time goes on reading libraries, and these are
// tiny. An artifact that is linked with them loads the real ones.
#pragma once

#include "toolchain/attempt.h"

// Any number of threads may use it.
struct stubs;

// Borrows the paths of the device's `as` and `ld`. If either is null, it learns nothing.
struct stubs *stubs_new(const char *assembler, const char *linker);
void stubs_free(struct stubs *stubs);

// Appends their paths, which last as long as the task's folder.
void stubs_list(struct stubs *stubs, struct strings *paths);

// Takes in what `artifact` imports. False if the stubs could not be made, which fails no attempt.
bool stubs_learn(struct stubs *stubs, const struct attempt *attempt, const struct text *artifact);
