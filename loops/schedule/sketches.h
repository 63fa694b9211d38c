// The kinds of loop structure that a plan offers. Each adds those that are legal to a choice.
#pragma once

#include "loops/schedule/cost.h"
#include "loops/schedule/group.h"

// For members that share their next loop: one of their loops in vectors, where it stands or moved
// innermost, with the loop around it unrolled and jammed.
void sketch_vector_nests(const struct loop_group *group, struct plan_node *choice);

// For two loops that both carry dependences: a few rows at once, each behind the one before.
void sketch_wavefront(const struct loop_group *group, struct plan_node *choice);

// For a reduction whose operands each lack one of two dimensions of its result: register tiles.
void sketch_contractions(const struct loop_group *group, const struct estimate *estimate,
                         struct plan_node *choice);

// The register tile of sketch_contractions(). `group` is one panel, and `kernels` its reductions.
// `around` is the group before the loops between the panel and the tile, if there are any.
struct plan_node *sketch_register_tile(const struct loop_group *around,
                                       const struct loop_group *group, uint64_t kernels,
                                       struct linear *rows, int direction, struct linear *lanes);

// These three put tiles around a plan of the group, and give it back unchanged if none is legal.

// Its next loop repeats work on the same elements. The other dimensions are skewed as need be.
struct plan_node *sketch_time_tiles(const struct loop_group *group, struct plan_node *plan);

// Its loops walk some array across the rows.
struct plan_node *sketch_cache_tiles(const struct loop_group *group, struct plan_node *plan);

// It is several nests that go through one array, and may do so together, a few rows at a time.
struct plan_node *sketch_fusion(const struct loop_group *group, const struct subsets *nests,
                                struct plan_node *plan);
