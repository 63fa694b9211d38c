// A plan is a tree of the legal schedules of a region: a sketch, whose sizes and choices are knobs.
// All legality is decided when it is made, so writing a candidate needs no dependences.
#pragma once

#include "base/json.h"
#include "loops/model/regions.h"

enum node_kind {
    NODE_STATEMENT,
    NODE_ORIGINAL, // The region as it stands, as the second child of a choice at the root.
    NODE_SEQUENCE,
    NODE_CHOICE,        // Of one child, by its label.
    NODE_LOOP,          // Over the values of `axis`.
    NODE_TILE,          // Over ranges of them. The child still has the loop.
    NODE_PART,          // The instances that are in `parts`.
    NODE_BRANCH,        // The first child where `condition` holds, and else the second.
    NODE_PANEL,         // Over ranges as wide as a register tile, whose operands it packs.
    NODE_REGISTER_TILE, // Over ranges as high as one. Its children run in turn.
    NODE_KERNEL,        // The `parts` of a reduction that all points of the register tile have.
};

enum node_role {
    ROLE_PLAIN,
    ROLE_JAM,    // A loop whose iterations may run in lockstep, unrolled and jammed,
    ROLE_VECTOR, // or as the lanes of vectors.
    ROLE_TIME,   // Tiles: of a loop that repeats work on the same elements,
    ROLE_SPACE,
    ROLE_CONTIGUOUS, // of the dimension that is contiguous in memory,
    ROLE_FUSION,     // of several nests together,
    ROLE_DEPTH,      // of a contraction's reduction,
    ROLE_HEIGHT,     // of its rows,
    ROLE_WAVEFRONT,  // or of the rows that a wavefront crosses.
};

struct plan_node {
    enum node_kind kind;
    enum node_role role;
    uint64_t members; // The statements under it.
    struct plan_node **children;
    size_t child_count;
    char *nest;  // How its knobs' names start. Null if it takes too little time to have any.
    char *label; // As an alternative of a choice.

    struct linear *axis; // For each statement, by its index.
    int direction;
    bool is_parallel;
    int size; // Of a tile that the generator makes for itself, or how far such a loop is unrolled.
    char **parts; // For each statement, a set in isl's notation, or null for all of it.

    // A loop: a value that runs alone, between two ranges of independent iterations. A kernel: the
    // bound of its part that moves with the rows, if packing must keep pace with that. Or null.
    struct linear *split;
    char
        *condition; // In isl's notation. A kernel's is for an instance to have its operands packed.
    bool may_pack_rows; // A kernel: the other operand can be packed before the first panel.
    bool is_flattened;  // A panel: its axis numbers the points of two loops of constant lengths.
    bool is_fused;      // A register tile: its other statements may use the kernel's registers.
};

struct plan_node *node_new(enum node_kind kind, uint64_t members, struct plan_node *child);
void node_add(struct plan_node *node, struct plan_node *child);
struct plan_node *node_along(enum node_kind kind, struct linear *axis, int direction,
                             struct plan_node *child);

struct plan_node *node_tile(struct linear *axis, int direction, enum node_role role,
                            struct plan_node *child);

// The sequence, or its only child.
struct plan_node *node_simplify(struct plan_node *sequence);

// Of the node and its descendants, the first such, or null. ROLE_PLAIN stands for any role.
const struct plan_node *node_find(const struct plan_node *node, enum node_kind kind,
                                  enum node_role role);

// An axis along which each statement has the iterator `depth`.
struct linear *axis_of_depth(size_t depth);

// The name in the source of the innermost loop that the axis uses.
const char *axis_name(const struct model *model, const struct plan_node *node);

struct region_plan {
    struct model *model;
    struct webs temporaries;
    struct plan_node *root;
};

struct plan {
    struct ir_function *function;
    struct region_plan *regions;
    size_t region_count;
    bool reorder; // Sums of reals may be reordered.
    bool threads;
};

// A digest of the sources of tune-loops. Another version may write other code for the same knobs.
extern const char plan_version[];

void plan_write(const struct plan *plan, struct text *out);
struct plan *plan_read(isl_ctx *isl, const struct json *json, struct error *err);
