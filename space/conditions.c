// Knobs that matter only where their `when` holds.
#include "space/layout.h"

enum visit {
    VISIT_NOT_YET,
    VISIT_UNDER_WAY,
    VISIT_DONE,
};

static void add_rule(struct space *space, struct knob *knob)
{
    struct arena *arena = &space->arena;
    struct node first = {
        .op = OP_IS_FIRST, .variable = &knob->variable, .sole = &knob->variable, .varies = true};
    struct node *children[] = {arena_copy(arena, &first, sizeof first), knob->when->root};
    struct node either = {
        .op = OP_OR,
        .children = arena_copy(arena, children, sizeof children),
        .child_count = COUNT_OF(children),
        .size = knob->when->root->size + 2,
    };
    node_inherit(&either, children[0]);
    node_inherit(&either, children[1]);
    *ARRAY_PUSH(space->rules, space->rule_count) =
        (struct rule){arena_copy(arena, &either, sizeof either), knob->when, knob};
    *ARRAY_PUSH(space->conditional, space->conditional_count) = knob->variable.index;
}

// Adds a knob after those that its condition depends on.
static bool add_in_order(struct space *space, size_t index, enum visit *visits, struct error *err)
{
    struct knob *knob = &space->knobs[index];
    if (!knob->when || visits[index] == VISIT_DONE) {
        return true;
    }
    if (visits[index] == VISIT_UNDER_WAY) {
        return error_input(err, "knobs.%s.when: the condition depends on its own knob",
                           knob->variable.name);
    }
    visits[index] = VISIT_UNDER_WAY;
    for (size_t other = 0; other < space->knob_count; other++) {
        if (space->knobs[other].when && expr_uses(knob->when, &space->knobs[other].variable) &&
            !add_in_order(space, other, visits, err)) {
            return false;
        }
    }
    visits[index] = VISIT_DONE;
    add_rule(space, knob);
    return true;
}

bool space_read_conditions(struct space *space, const struct json *knobs, struct error *err)
{
    JSON_EACH(source, knobs) {
        struct json when = json_member(&source, "when");
        if (when.item && !(space->knobs[source.index].when = space_read_test(space, &when, err))) {
            return false;
        }
    }
    enum visit *visits = xcalloc(space->knob_count + 1, sizeof *visits);
    bool ok = true;
    for (size_t i = 0; ok && i < space->knob_count; i++) {
        ok = add_in_order(space, i, visits, err);
    }
    free(visits);
    return ok;
}
