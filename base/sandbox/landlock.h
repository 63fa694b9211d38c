// The kernel's side of a sandbox: Landlock, and what has to go with it.
#pragma once

#include <stdbool.h>

enum {
    LANDLOCK_ABI_WITH_SIGNALS = 6 // Linux 6.12. Earlier ones restrict files and tracing alone.
};

// The kernel's version of the interface. If it has none: 0, and errno says why.
int landlock_abi(void);

// What is allowed. All else that the kernel can restrict is denied, apart from the network.
struct ruleset {
    int fd;
    int abi;
};

// On failure these leave the reason in errno. Close `fd` when done.
bool ruleset_open(struct ruleset *ruleset, int abi);

// Allows reading and running, and perhaps writing, the open file or all beneath the open folder.
bool ruleset_allow(const struct ruleset *ruleset, int fd, bool writable);

// Restricts the calling thread and all that it starts, for good, and drops its capabilities. Each
// call makes a new domain, from which no process outside can be signalled or traced. Safe after
// vfork().
bool ruleset_enforce(const struct ruleset *ruleset);

// Landlock lets a process lower the limits of its user's others, and so have them killed. This
// forbids it to the calling thread and all that it starts.
bool forbid_limiting_others(void);
