// Writes the code of each kind of node in a plan.
#pragma once

#include "loops/codegen/bounds.h"

// With the condition under which it has instances, and the storage that it needs.
void emit_node(const struct code_scope *outer, const struct plan_node *node);

// The rest are for the statements in `members`, of which at least one is known to have instances.
void emit_loop(const struct code_scope *scope, const struct plan_node *node, uint64_t members);
void emit_panel(const struct code_scope *scope, const struct plan_node *node, uint64_t members);
void emit_register_tile(const struct code_scope *scope, const struct plan_node *node,
                        uint64_t members);

// Within a register tile. `before` and `after` are the statements that are fused with it, or null.
void emit_kernel(const struct code_scope *tile, const struct plan_node *node,
                 const struct plan_node *before, const struct plan_node *after);

// Writes nothing, and is false, if the loop's iterations differ in what they run.
bool emit_lockstep(const struct code_scope *scope, const struct plan_node *node, uint64_t members);

// The values of a loop's symbol that may run `step` at a time, or null. `inside` is its scope.
isl_set *loop_interior(const struct code_scope *inside, uint64_t members, const struct range *range,
                       int step);

// Within a vector loop, for each row of each array that the lanes go through in order.
void emit_prefetches(const struct code_scope *scope, const struct plan_node *node,
                     uint64_t members);

// The scope inside a loop of the node, whose variable is `name`. It knows nothing of the bounds.
struct code_scope *enter_loop(const struct code_scope *scope, const struct plan_node *node,
                              uint64_t members, const char *name);

// Opens a loop over ranges of `size` along the node's axis, and gives the scope inside it. The
// symbols `first` and `first + 1` become the bounds of the range.
struct code_scope *open_tiles(const struct code_scope *scope, const struct plan_node *node,
                              uint64_t members, int64_t size, size_t first);

// Whether the node's iterations are to be shared among threads.
bool is_threaded(const struct code_scope *scope, const struct plan_node *node);

// Loops over these iterators of one statement, around `child`, or if that is null the statement.
struct plan_node *loops_over(size_t statement, unsigned iterators, struct plan_node *child);
