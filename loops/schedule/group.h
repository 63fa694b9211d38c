// Statements that are scheduled together, within one iteration of the loops chosen so far.
// Every node of a plan is made through these tests, which is what makes the plan legal.
#pragma once

#include "loops/model/dependences.h"
#include "loops/schedule/plan.h"

struct loop_group {
    const struct model *model;
    uint64_t members;
    uint16_t fixed[MAX_STATEMENTS]; // The iterators that outer loops set.
    struct dependences dependences; // Those that outer nodes have not put in order.
};

struct subsets {
    uint64_t *items;
    size_t count;
};

struct loop_group group_subset(const struct loop_group *group, uint64_t members);

// The iterators of a statement that no loop has set yet, and the outermost of them, or -1.
unsigned group_free(const struct loop_group *group, size_t statement);
int group_next(const struct loop_group *group, size_t statement);

// The members in the source's order, divided where their next loops differ. The iterators in
// `ignored` do not count.
struct subsets group_runs(const struct loop_group *group, unsigned ignored);

// The strongly connected components, in a legal order that is near the source's.
struct subsets group_components(const struct loop_group *group);

// Whether the subsets may run one after another.
bool group_permits_order(const struct loop_group *group, const struct subsets *subsets);

// Whether no dependence runs against the axis, so that it may be a loop or be tiled.
bool group_permits(const struct loop_group *group, const struct linear *axis, int direction);

// Whether a dependence joins two values of the axis. Those of reductions count only if asked for.
bool group_carries(const struct loop_group *group, const struct linear *axis, bool reductions);

// Whether iterations along the axis may run in lockstep: ROLE_JAM or ROLE_VECTOR.
bool group_permits_lockstep(const struct loop_group *group, const struct linear *axis,
                            enum node_role role);

// What is left inside a loop along the axis, which sets the innermost iterator that it uses.
struct loop_group group_inside(const struct loop_group *group, const struct linear *axis);

// The loop around `child`, which is a plan of what is inside it. Null if that is, or if illegal.
struct plan_node *group_loop(const struct loop_group *group, struct linear *axis, int direction,
                             struct plan_node *child);

// The direction in the source of the first member's loop at this depth.
int group_direction(const struct loop_group *group, size_t depth);

// The source's own order. Legal for any subset of the instances.
struct plan_node *group_source_order(const struct loop_group *group);

// Extends an axis from the statements in `known` to the others: to those in the same loops and,
// with `by_elements`, to those that use the elements that a known one writes. False if some are
// left.
bool group_extend_axis(const struct loop_group *group, struct linear *axis, uint64_t known,
                       bool by_elements);
