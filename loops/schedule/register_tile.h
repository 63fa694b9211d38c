// The parts of sketch_register_tile().
#pragma once

#include "loops/schedule/sketches.h"

// Instances of one statement within the tile.
struct piece {
    size_t statement;
    isl_set *part; // Null for all.
    isl_set *instances;
    bool is_kernel;
    uint64_t before; // The pieces from which dependences lead to it, at any remove.
};

struct tile {
    const struct loop_group *around;
    const struct loop_group *group;
    struct linear *rows;
    struct linear *lanes;
    int direction;
    struct piece pieces[MAX_STATEMENTS];
    size_t piece_count;
};

isl_set *tile_in_panel(const struct tile *tile, size_t statement);

// The node of a kernel's piece. Null if its operands cannot be packed.
struct plan_node *tile_kernel(const struct tile *tile, const struct piece *piece);

// Adds a child to `node` that runs these pieces, if there are any.
void tile_add_leftovers(const struct tile *tile, uint64_t pieces, struct plan_node *node);
