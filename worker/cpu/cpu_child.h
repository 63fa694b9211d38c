// What a disposable child does: it loads one candidate into itself, and takes its turns.
#pragma once

#include "worker/cpu/cpu_kernel.h"

_Noreturn void cpu_child_serve(const struct turn_plan *plan, const struct binding *binding,
                               struct child_state *state);

// Readies the binding's buffers, and loads the plan's artifact for them, or fails the turn.
struct cpu_kernel *cpu_child_load(const struct turn *turn, const struct binding *binding,
                                  const struct launch *launch);
