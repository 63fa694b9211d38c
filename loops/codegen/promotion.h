// Decides where the elements that a node writes are kept while it runs.
#pragma once

#include "loops/codegen/registers.h"

// Gives storage to the temporaries whose values live within one run of the node, but within no
// smaller part of it: variables if they can be, and else arrays. That is scalar expansion.
void place_temporaries(struct code_scope *scope, const struct plan_node *node);

// Promotes and loads the elements that stay the same throughout the node, and have no aliases.
void promote_invariants(struct code_scope *scope, const struct plan_node *node, uint64_t members);

// Stores those that were promoted since `outer`.
void store_promoted(const struct code_scope *scope, const struct promoted *outer);

// Whether the statements reach the element by no other indices.
bool is_unaliased(const struct code_scope *scope, uint64_t members, const struct element *element);

// Whether the node is sure to write the element before it reads it.
bool overwrites(const struct code_scope *scope, const struct plan_node *node,
                const struct element *element);
