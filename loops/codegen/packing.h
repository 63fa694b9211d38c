// Copies a kernel's operands to arrays in which it reads them in order, with what can be computed
// from each of them alone already done.
#pragma once

#include "loops/codegen/storage.h"

struct pack {
    struct statement *copy;
    bool is_of_lanes; // Or else of the rows.
};

struct packing {
    struct statement *statement; // The kernel's, reading the copies.
    size_t row;                  // An iterator,
    const struct linear *lanes;  // and the axis of one or two others.
    struct pack *packs;
    size_t count;
    isl_set *panel_domain; // The instances in the panel whose operands are packed.
    bool is_complete;      // Instances outside the kernel can read the copies too.
    size_t packed_to; // If packing keeps pace with the rows, the symbol of the last tile's bound.
};

// Declares the arrays of the rows' operands, and fills them. It precedes the loop over panels.
struct packing *packing_begin(struct code_scope *scope, const struct plan_node *kernel, size_t row,
                              const struct linear *lanes);

// Within a panel, declares the arrays of the lanes' operands, and fills them if it can.
void packing_start_panel(struct code_scope *scope, const struct plan_node *kernel,
                         struct packing *packing);

// Within a register tile, packs what the kernel is the first to need.
void packing_catch_up(const struct code_scope *scope, const struct plan_node *kernel);

// The statement with another target and value, under no guard.
struct statement *statement_copying(const struct statement *statement, struct reference target,
                                    const struct ir_expr *value);

// An expression for the statement to read an element with. It adds the reference.
const struct ir_expr *statement_add_read(struct statement *statement, struct reference read);

// The element of a new array, whose indices are the first `rank` iterators.
struct reference reference_to_new_array(const char *name, struct ir_type type, size_t rank);
