// A kernel always computes a whole register tile. One at an edge or on a diagonal goes through a
// local array, from which only its real points are copied.
#include "loops/codegen/emit.h"
#include "loops/codegen/expressions.h"
#include "loops/codegen/packing.h"
#include "loops/codegen/promotion.h"

struct kernel {
    const struct code_scope *tile; // With the kernel's own part as its statement's domain.
    const struct plan_node *node;
    size_t index;
    const struct packing *packing;
    const struct plan_node *before; // Statements that are fused with it, or null.
    const struct plan_node *after;
    isl_set *points;          // The rows and lanes that it has.
    struct code_scope *whole; // All points in lockstep.
    const struct element *result;
    const struct promoted *sums;
    struct reference local; // The local array.
};

static const struct plan_node *tile_of(const struct plan_node *panel)
{
    return node_find(panel, NODE_REGISTER_TILE, ROLE_PLAIN);
}

static unsigned point_iterators(const struct packing *packing)
{
    return 1U << packing->row | linear_iterators(packing->lanes);
}

// Adds the statement to those that run in lockstep, and gives the condition for it to have every
// point of `points`, a convex set. Its domain keeps only what does not depend on the point.
static isl_set *join_lockstep(struct code_scope *whole, size_t s, isl_set *points)
{
    const struct linear *rows = &tile_of(whole->panel)->axis[s];
    const struct linear *lanes = &whole->panel->axis[s];
    size_t row = linear_innermost(rows);
    size_t lane = linear_innermost(lanes);
    const struct polyhedra parts = set_polyhedra(points);
    isl_set *has_all = set_everything(whole->context);
    whole->domains[s] = set_everything(points);
    for (size_t r = 0; parts.count == 1 && r < parts.items[0].count; r++) {
        struct linear bound = parts.items[0].rows[r];
        if (!bound.of[row] && !(linear_iterators(&bound) & linear_iterators(lanes))) {
            whole->domains[s] = set_where(whole->domains[s], bound);
            continue;
        }
        has_all = whole->panel->is_flattened
                      ? has_all
                      : set_where(has_all, bound_at_corner(bound, row, lane));
    }
    whole->bindings[s][row] = (struct iterator_binding){whole->lockstep.row_symbol, rows};
    whole->bindings[s][lane] = (struct iterator_binding){whole->lockstep.lane_symbol, lanes};
    return parts.count == 1 && !whole->panel->is_flattened ? has_all
                                                           : set_without(has_all, has_all);
}

static uint64_t fused_members(const struct kernel *kernel)
{
    return (kernel->before ? kernel->before->members : 0) |
           (kernel->after ? kernel->after->members : 0);
}

// Sets up `whole`, and gives the condition for the tile to be full.
static isl_set *prepare_lockstep(struct kernel *kernel)
{
    const struct code_scope *tile = kernel->tile;
    struct code_scope *whole = kernel->whole = scope_copy(tile);
    whole->lockstep = tile->tile;
    whole->lockstep.row_symbol = scope_add_symbol(whole, tile->names[ROW_FIRST]);
    whole->lockstep.lane_symbol = scope_add_symbol(whole, tile->names[LANE_FIRST]);
    isl_set *full = set_and(join_lockstep(whole, kernel->index, kernel->points),
                            set_parameters(whole->domains[kernel->index]));
    full = set_and(full, set_parameters(kernel->points));
    EACH_MEMBER(s, fused_members(kernel)) {
        full = set_and(full, join_lockstep(whole, s, tile->domains[s]));
    }
    const size_t firsts[] = {ROW_FIRST, LANE_FIRST};
    const int sizes[] = {tile->tile.rows, tile->tile.vectors * tile->tile.lanes};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        struct linear span = linear_add(linear_symbol(firsts[i] + 1), -1, linear_symbol(firsts[i]));
        full = set_where(full, linear_shift(span, 1 - sizes[i]));
    }
    return full;
}

static struct plan_node *statements_of(const struct plan_node *phase)
{
    struct plan_node *sequence = node_new(NODE_SEQUENCE, 0, NULL);
    EACH_MEMBER(s, phase ? phase->members : 0) {
        node_add(sequence, node_new(NODE_STATEMENT, member(s), NULL));
    }
    return sequence;
}

// The prologue and the load of the sums, or the epilogue and their store.
static void emit_full_end(const struct kernel *kernel, isl_set *full, bool is_last)
{
    struct code_scope *scope = scope_copy(kernel->whole);
    scope_assume(scope, full);
    const struct plan_node *fused = statements_of(is_last ? kernel->after : kernel->before);
    if (!is_last && !overwrites(scope, fused, kernel->result)) {
        promoted_load(scope, kernel->sums, kernel->result);
    }
    emit_node(scope, fused);
    if (is_last) {
        promoted_store(scope, kernel->sums, kernel->result);
    }
}

static void copy_points(const struct kernel *kernel, bool to_local)
{
    size_t s = kernel->index;
    struct code_scope *scope = scope_copy(kernel->tile);
    const struct statement *original = scope->statements[s];
    const struct reference sides[] = {original->references[0], kernel->local};
    struct statement *copy = statement_copying(original, sides[to_local], NULL);
    copy->reference_count = 1;
    copy->value = statement_add_read(copy, sides[!to_local]);
    scope->statements[s] = copy;
    scope->domains[s] = kernel->points;
    scope->storages = kernel->whole->storages;
    emit_node(scope, loops_over(s, 1U << kernel->packing->row,
                                loops_over(s, linear_iterators(kernel->packing->lanes), NULL)));
}

static void emit_partial_end(const struct kernel *kernel, bool is_last)
{
    const struct code_scope *whole = kernel->whole;
    const struct element *local = element_of(whole, kernel->index, &kernel->local);
    if (is_last) {
        promoted_store(whole, kernel->sums, local);
        copy_points(kernel, false);
    }
    if (is_last ? kernel->after : kernel->before) {
        emit_node(kernel->tile, is_last ? kernel->after : kernel->before);
    }
    if (!is_last) {
        const char *name = storage_find(whole, local->array)->name;
        code_line(&whole->generator->code, "__builtin_memset(%s, 0, sizeof %s);", name, name);
        copy_points(kernel, true);
        promoted_load(whole, kernel->sums, local);
    }
}

// Rows that the tile lacks repeat one that it has, so that their operands exist.
static const char **name_rows(const struct kernel *kernel, const struct code_scope *scope)
{
    struct code *code = &scope->generator->code;
    const struct linear *axis = tile_of(scope->panel)->axis;
    const struct range range = range_along(scope, member(kernel->index), axis, ROW_FIRST - 1);
    const char *name = code_name(
        code, "%s_row", scope->statements[kernel->index]->loops[kernel->packing->row]->name);
    const char **names = xcalloc(scope->tile.rows, sizeof *names);
    for (int row = 0; row < scope->tile.rows; row++) {
        const char *value = text_plus(scope->names[ROW_FIRST], row);
        if (strcmp(range.low, scope->names[ROW_FIRST]) != 0) {
            value = xformat("TUNE_MAX(%s, %s)", value, range.low);
        }
        names[row] = xformat("%s_%d", name, row);
        code_line(code, "const long %s __attribute__((unused)) = TUNE_MIN(%s, %s);", names[row],
                  value, range.high);
    }
    return names;
}

static void emit_steps(const struct kernel *kernel)
{
    size_t s = kernel->index;
    const struct packing *packing = kernel->packing;
    struct code_scope *scope = scope_copy(kernel->whole);
    struct code *code = &scope->generator->code;
    isl_set *any = set_parameters(kernel->points);
    const char *condition = condition_text(kernel->tile, any);
    if (condition) {
        code_open(code, "if (%s)", code_bare(condition));
    }
    struct code_scope *rows = scope_copy(kernel->tile);
    scope_assume(rows, any);
    scope->context = rows->context;
    const struct linear span = linear_add(linear_symbol(ROW_LAST), -1, linear_symbol(ROW_FIRST));
    const struct linear *axis = tile_of(scope->panel)->axis;
    const struct range range = range_along(rows, member(s), axis, ROW_FIRST - 1);
    if (!set_implies(rows->context,
                     set_where(set_everything(any), linear_shift(span, 1 - scope->tile.rows))) ||
        !set_implies(rows->context, set_and(range_holds(rows, &range, ROW_FIRST),
                                            range_holds(rows, &range, ROW_LAST)))) {
        scope->lockstep.row_names = name_rows(kernel, rows);
    }
    scope->statements[s] = packing->statement;
    scope->domains[s] = set_project(kernel->tile->domains[s], point_iterators(packing));
    struct plan_node *loops = node_new(NODE_STATEMENT, member(s), NULL);
    int unrolled = (int)scope_knob(scope, kernel->node, KNOB_UNROLL);
    for (size_t d = packing->statement->depth; d-- > 0;) {
        if (!((scope_set_iterators(scope, s) | point_iterators(packing)) >> d & 1)) {
            loops = node_along(NODE_LOOP, axis_of_depth(d), packing->statement->loops[d]->direction,
                               loops);
            loops->size = unrolled;
            unrolled = 1;
        }
    }
    emit_node(scope, loops);
    if (condition) {
        code_close(code);
    }
}

static void emit_end(const struct kernel *kernel, isl_set *full, const char *is_full, bool is_last)
{
    struct code *code = &kernel->tile->generator->code;
    if (!is_full) {
        emit_full_end(kernel, full, is_last);
    } else if (strcmp(is_full, "0") == 0) {
        emit_partial_end(kernel, is_last);
    } else {
        code_open(code, "if (%s)", is_full);
        emit_full_end(kernel, full, is_last);
        code_else(code);
        emit_partial_end(kernel, is_last);
        code_close(code);
    }
}

void emit_kernel(const struct code_scope *tile, const struct plan_node *node,
                 const struct plan_node *before, const struct plan_node *after)
{
    size_t s = first_member(node->members);
    struct code *code = &tile->generator->code;
    const struct packing *packing = tile->packings[s];
    packing_catch_up(tile, node);
    struct code_scope *part = scope_copy(tile);
    scope_restrict(part, s, node->parts[s]);
    struct kernel kernel = {part, node, s, packing, before, after, .whole = NULL};
    kernel.points = set_project(part->domains[s], ~point_iterators(packing));
    isl_set *any = set_parameters(kernel.points);
    const char *condition = before || after ? NULL : condition_text(part, any);
    if (condition) {
        code_open(code, "if (%s)", code_bare(condition));
        scope_assume(part, any);
    }
    isl_set *full = prepare_lockstep(&kernel);
    const char *is_full = condition_text(part, full);
    const struct statement *statement = part->statements[s];
    const struct array *result = statement->references[0].array;
    if (is_full) {
        kernel.local = reference_to_new_array(result->name, result->type, statement->depth);
        storage_declare_tile(kernel.whole, kernel.local.array, s);
    }
    kernel.result = element_of(kernel.whole, s, &statement->references[0]);
    kernel.sums = promote(kernel.whole, kernel.result, false);
    emit_end(&kernel, full, is_full, false);
    emit_steps(&kernel);
    emit_end(&kernel, full, is_full, true);
    if (condition) {
        code_close(code);
    }
}
