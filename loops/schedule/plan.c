#include "loops/schedule/plan.h"

struct plan_node *node_new(enum node_kind kind, uint64_t members, struct plan_node *child)
{
    struct plan_node *node = xcalloc(1, sizeof *node);
    node->kind = kind;
    node->members = members;
    if (child) {
        node_add(node, child);
    }
    return node;
}

void node_add(struct plan_node *node, struct plan_node *child)
{
    *ARRAY_PUSH(node->children, node->child_count) = child;
    node->members |= child->members;
}

struct plan_node *node_along(enum node_kind kind, struct linear *axis, int direction,
                             struct plan_node *child)
{
    struct plan_node *node = node_new(kind, 0, child);
    node->axis = axis;
    node->direction = direction;
    return node;
}

struct plan_node *node_tile(struct linear *axis, int direction, enum node_role role,
                            struct plan_node *child)
{
    struct plan_node *tile = node_along(NODE_TILE, axis, direction, child);
    tile->role = role;
    return tile;
}

struct plan_node *node_simplify(struct plan_node *sequence)
{
    return sequence->child_count == 1 ? sequence->children[0] : sequence;
}

const struct plan_node *node_find(const struct plan_node *node, enum node_kind kind,
                                  enum node_role role)
{
    const struct plan_node *found =
        node->kind == kind && (role == ROLE_PLAIN || node->role == role) ? node : NULL;
    for (size_t i = 0; !found && i < node->child_count; i++) {
        found = node_find(node->children[i], kind, role);
    }
    return found;
}

struct linear *axis_of_depth(size_t depth)
{
    struct linear *axis = xcalloc(MAX_STATEMENTS, sizeof *axis);
    for (size_t s = 0; s < MAX_STATEMENTS; s++) {
        axis[s].of[depth] = 1;
    }
    return axis;
}

const char *axis_name(const struct model *model, const struct plan_node *node)
{
    const char *name = "tile";
    int deepest = -1;
    EACH_MEMBER(s, node->members) {
        int depth = linear_innermost(&node->axis[s]);
        if (depth > deepest) {
            deepest = depth;
            name = model->statements[s]->loops[depth]->name;
        }
    }
    return name;
}
