// Whether this process has room for more threads and descriptors. nng and libuv crash or hang if
// they run out while they start, so their users ask first.
#pragma once

#include "base/error.h"

#define RAISE_DESCRIPTORS "raise the limit on open files (ulimit -n, or LimitNOFILE)"
#define RAISE_PROCESSES "raise the limit on processes (ulimit -u, or TasksMax)"

// How many more descriptors may be opened.
size_t capacity_descriptors(void);

// Fails, naming the limit to raise, unless so many more of each can be had.
bool capacity_check(size_t threads, size_t descriptors, struct error *err);
