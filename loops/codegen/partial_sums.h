// Reductions across the lanes of a vector loop. Each lane folds into a value of its own.
#pragma once

#include "loops/codegen/registers.h"

// Promotes the targets that all lanes share.
void partial_sums_begin(struct code_scope *scope, uint64_t members);

// Folds those that were promoted since `outer` into their targets.
void partial_sums_end(const struct code_scope *scope, uint64_t members,
                      const struct promoted *outer);
