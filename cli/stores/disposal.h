// Decides which stale tasks may be dropped. Without its spec, a kernel's tasks are judged by its
// last run, which may be of an edit or a compiler that has been given up since.
#pragma once

#include "base/map.h"
#include "cli/stores/kernel_operand.h"

struct disposal {
    struct map in_use;    // Ids of the tasks that a spec at hand would use.
    struct map confirmed; // Kernels for which such a task has finished with a winner.
};

// Consults the specs among `named`, and for other kernels those in the current folder. Clear `out`
// whatever the result.
bool disposal_read(struct disposal *out, struct store *store, const struct kernel_operands *named,
                   struct error *err);
void disposal_clear(struct disposal *disposal);

// True if it is stale, no spec here uses it, and it is not a shape's only result under a version
// that may yet be the right one.
bool disposal_allows(const struct disposal *disposal, const struct stored_task *stored_task);
