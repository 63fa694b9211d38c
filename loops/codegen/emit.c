#include "loops/codegen/emit.h"

#include "loops/codegen/expressions.h"
#include "loops/codegen/promotion.h"

static void emit_scalar_statement(const struct code_scope *scope, size_t s,
                                  const struct element *target)
{
    const struct statement *statement = scope->statements[s];
    struct code *code = &scope->generator->code;
    int rows = lockstep_rows(&scope->lockstep);
    for (struct evaluation at = {scope, s, {0}}; at.point.row < rows; at.point.row++) {
        if (statement->guard) {
            code_open(code, "if (%s)", code_bare(scalar_text(&at, statement->guard)));
        }
        code_line(code, "%s = %s;", element_scalar(scope, target, at.point),
                  code_bare(scalar_text(&at, statement->value)));
        if (statement->guard) {
            code_close(code);
        }
    }
}

static void emit_statement(const struct code_scope *scope, size_t s)
{
    const struct statement *statement = scope->statements[s];
    const struct element *target = element_of(scope, s, &statement->references[0]);
    const struct lockstep *lockstep = &scope->lockstep;
    if (!lockstep->lane_symbol) {
        emit_scalar_statement(scope, s, target);
        return;
    }
    const struct promoted *promoted = promoted_find(scope, target);
    if (!promoted || !promoted->vectors) {
        scope->generator->has_failed = true;
        return;
    }
    int rows = lockstep_rows(lockstep);
    for (int i = 0; i < rows * lockstep->vectors; i++) {
        const struct evaluation at = {
            scope, s, {i / lockstep->vectors, i % lockstep->vectors, ALL_LANES}};
        const char *name = promoted_variable(promoted, at.point);
        const char *value = vector_text(&at, statement->value);
        if (statement->guard) {
            value = vector_select(&at, statement->guard, target->array->type, value, name);
        }
        code_line(&scope->generator->code, "%s = %s;", name, code_bare(value));
    }
}

static void emit_tile(const struct code_scope *scope, const struct plan_node *node,
                      uint64_t members)
{
    int64_t size = scope_knob(scope, node, KNOB_TILE);
    if (!size) {
        emit_node(scope, node->children[0]);
        return;
    }
    struct code_scope *outside = scope_copy(scope);
    size_t first = scope_add_symbol(outside, NULL);
    scope_add_symbol(outside, NULL);
    emit_node(open_tiles(outside, node, members, size, first), node->children[0]);
    code_close(&scope->generator->code);
}

static void emit_branch(const struct code_scope *scope, const struct plan_node *node)
{
    struct code *code = &scope->generator->code;
    isl_set *condition = isl_set_read_from_str(scope->generator->model->isl, node->condition);
    const char *text = condition_text(scope, condition);
    struct code_scope *taken = scope_copy(scope);
    scope_assume(taken, condition);
    code_open(code, "if (%s)", text ? text : "1");
    emit_node(taken, node->children[0]);
    code_else(code);
    emit_node(scope, node->children[1]);
    code_close(code);
}

static void emit_kind(struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    switch (node->kind) {
    case NODE_STATEMENT:
        emit_statement(scope, first_member(members));
        break;
    case NODE_CHOICE:
        emit_node(scope, node->children[scope_knob(scope, node, KNOB_FORM)]);
        break;
    case NODE_LOOP:
        emit_loop(scope, node, members);
        break;
    case NODE_TILE:
        emit_tile(scope, node, members);
        break;
    case NODE_BRANCH:
        emit_branch(scope, node);
        break;
    case NODE_PANEL:
        emit_panel(scope, node, members);
        break;
    case NODE_REGISTER_TILE:
        emit_register_tile(scope, node, members);
        break;
    default:
        for (size_t i = 0; i < node->child_count; i++) {
            emit_node(scope, node->children[i]);
        }
    }
}

// A statement must have its condition. A loop has one so that it can promote what it writes, or
// to skip a whole nest.
static bool open_condition(struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    if (node->kind != NODE_STATEMENT && node->kind != NODE_LOOP) {
        return false;
    }
    isl_set *any = scope_any_instances(scope, members);
    bool is_simple = isl_set_n_basic_set(any) == 1;
    bool is_large = !scope->lockstep.row_symbol && !scope->lockstep.lane_symbol &&
                    node->child_count && node_find(node->children[0], NODE_LOOP, ROLE_PLAIN);
    if (node->kind == NODE_LOOP && !is_simple && !is_large) {
        return false;
    }
    const char *condition = condition_text(scope, any);
    if (condition) {
        code_open(&scope->generator->code, "if (%s)", code_bare(condition));
        scope_assume(scope, is_simple || node->kind == NODE_STATEMENT ? any : set_everything(any));
    }
    return condition;
}

void emit_node(const struct code_scope *outer, const struct plan_node *node)
{
    if (outer->generator->has_failed) {
        return;
    }
    struct code_scope *scope = scope_copy(outer);
    EACH_MEMBER(s, node->kind == NODE_PART ? node->members : 0) {
        if (node->parts[s]) {
            scope_restrict(scope, s, node->parts[s]);
        }
    }
    uint64_t members = scope_present(scope, node->members);
    if (members) {
        bool has_condition = open_condition(scope, node, members);
        place_temporaries(scope, node);
        const struct promoted *kept = scope->promoted;
        promote_invariants(scope, node, members);
        emit_kind(scope, node, members);
        store_promoted(scope, kept);
        if (has_condition) {
            code_close(&scope->generator->code);
        }
    }
    free(scope);
}
