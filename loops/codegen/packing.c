#include "loops/codegen/packing.h"

#include "loops/codegen/emit.h"
#include "loops/schedule/cost.h"

enum {
    TRANSPOSED_STEPS = 16 // Of the reduction, that a transposing copy takes at once.
};

struct packer {
    const struct code_scope *scope;
    size_t index;
    const struct statement *original;
    struct packing *packing;
    bool packs_rows;
};

struct statement *statement_copying(const struct statement *statement, struct reference target,
                                    const struct ir_expr *value)
{
    struct statement *copy = xmemdup(statement, sizeof *statement);
    copy->references = NULL;
    copy->reference_count = 0;
    for (size_t r = 0; r < statement->reference_count; r++) {
        *ARRAY_PUSH(copy->references, copy->reference_count) =
            r ? statement->references[r] : target;
    }
    copy->value = value;
    copy->guard = NULL;
    copy->reduction = REDUCTION_NONE;
    return copy;
}

const struct ir_expr *statement_add_read(struct statement *statement, struct reference read)
{
    read.expr = expr_new(IR_ACCESS, read.array->type, NULL, NULL, NULL, NULL);
    *ARRAY_PUSH(statement->references, statement->reference_count) = read;
    return read.expr;
}

struct reference reference_to_new_array(const char *name, struct ir_type type, size_t rank)
{
    const struct array array = {.name = name, .type = type, .rank = rank, .is_temporary = true};
    struct linear *indices = xcalloc(rank + 1, sizeof *indices);
    for (size_t d = 0; d < rank; d++) {
        indices[d] = linear_symbol(d);
    }
    return (struct reference){.array = xmemdup(&array, sizeof array), .indices = indices};
}

static const struct reference *first_array_read(const struct statement *statement,
                                                const struct ir_expr *expr)
{
    const struct reference *found =
        expr->op == IR_ACCESS ? statement_reference(statement, expr) : NULL;
    for (size_t i = 0; expr->op != IR_ACCESS && i < expr->operand_count; i++) {
        found =
            found && found->array->rank ? found : first_array_read(statement, expr->operands[i]);
    }
    return found;
}

static const struct ir_expr *add_pack(const struct packer *packer, const struct ir_expr *expr,
                                      bool is_of_lanes)
{
    const struct statement *original = packer->original;
    struct packing *packing = packer->packing;
    for (size_t i = 0; i < packing->count; i++) {
        if (exprs_equal(packing->packs[i].copy->value, expr)) {
            return statement_add_read(packing->statement, packing->packs[i].copy->references[0]);
        }
    }
    const struct reference *source = first_array_read(original, expr);
    struct reference packed = reference_to_new_array(source ? source->array->name : "operand",
                                                     expr->type, original->depth);
    unsigned used =
        expr_iterators(original, expr) & ~scope_set_iterators(packer->scope, packer->index);
    used |= is_of_lanes ? linear_iterators(packing->lanes) : 0;
    for (size_t d = 0; d < original->depth; d++) {
        packed.indices[d].of[d] = used >> d & 1;
    }
    *ARRAY_PUSH(packing->packs, packing->count) =
        (struct pack){statement_copying(original, packed, expr), is_of_lanes};
    return statement_add_read(packing->statement, packed);
}

static void collect_factors(const struct ir_expr *expr, const struct ir_expr ***factors,
                            size_t *count)
{
    if (expr_is(expr, IR_BINARY, "*")) {
        collect_factors(expr->operands[0], factors, count);
        collect_factors(expr->operands[1], factors, count);
    } else {
        *ARRAY_PUSH(*factors, *count) = expr;
    }
}

static const struct ir_expr *times(const struct ir_expr *a, const struct ir_expr *b)
{
    return a && b ? expr_new(IR_BINARY, a->type, "*", a, b, NULL) : a ? a : b;
}

// Makes alpha * A[i][k] * B[k][j] into A[i][k] * (alpha * B[k][j]), so that packing does the one.
static const struct ir_expr *regrouped(const struct packer *packer, const struct ir_expr *product)
{
    const struct ir_expr **factors = NULL;
    size_t count = 0;
    collect_factors(product, &factors, &count);
    const struct ir_expr *groups[2] = {0};
    for (size_t i = 0; i < count; i++) {
        bool has_row = expr_iterators(packer->original, factors[i]) >> packer->packing->row & 1;
        groups[!has_row] = times(groups[!has_row], factors[i]);
    }
    return count > 2 ? times(groups[0], groups[1]) : product;
}

static const struct ir_expr *rewrite(const struct packer *packer, const struct ir_expr *expr)
{
    unsigned used = expr_iterators(packer->original, expr);
    bool has_row = used >> packer->packing->row & 1;
    bool has_lane = used & linear_iterators(packer->packing->lanes);
    if (has_row != has_lane && (has_lane || packer->packs_rows)) {
        return add_pack(packer, expr, has_lane);
    }
    if (!has_lane || expr->op == IR_ACCESS) {
        return expr;
    }
    if (expr_is(expr, IR_BINARY, "*") && packer->scope->generator->config->plan->reorder) {
        expr = regrouped(packer, expr);
    }
    const struct ir_expr *operands[3] = {0};
    for (size_t i = 0; i < expr->operand_count && i < COUNT_OF(operands); i++) {
        operands[i] = rewrite(packer, expr->operands[i]);
    }
    return expr_new(expr->op, expr->type, expr->text, operands[0], operands[1], operands[2]);
}

static unsigned own_iterators(const struct packing *packing, const struct pack *pack)
{
    return pack->is_of_lanes ? linear_iterators(packing->lanes) : 1U << packing->row;
}

static unsigned reduced_iterators(const struct packing *packing, const struct pack *pack)
{
    return reference_iterators(&pack->copy->references[0]) & ~own_iterators(packing, pack);
}

// The lanes' array is [reduction][lane], and the rows' is [row][reduction].
static void allocate(struct code_scope *scope, size_t s, const struct packing *packing,
                     const struct pack *pack)
{
    const struct array *array = pack->copy->references[0].array;
    const char *extents[MAX_DEPTH];
    struct storage storage = {.array = array,
                              .name = code_name(&scope->generator->code, "%s_packed", array->name)};
    const unsigned masks[] = {pack->is_of_lanes ? 0 : own_iterators(packing, pack),
                              reduced_iterators(packing, pack)};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        EACH_MEMBER(d, masks[i]) {
            const struct range range =
                range_along(scope->generator->top, member(s), axis_of_depth(d), ROW_FIRST);
            extents[storage.count] = range_extent(&range);
            storage.placements[storage.count++] =
                (struct index_placement){.index = linear_symbol(d), .offset = range.low};
        }
    }
    if (pack->is_of_lanes) {
        extents[storage.count] = xformat("%d", scope->tile.vectors * scope->tile.lanes);
        storage.placements[storage.count++].index =
            linear_add(*packing->lanes, -1, linear_symbol(LANE_FIRST));
    }
    // Lanes past the end compute on what is there, which had better not be subnormal.
    storage_allocate(scope, &storage, extents, pack->copy->value, pack->is_of_lanes);
}

static struct plan_node *copy_loops(size_t s, const struct packing *packing,
                                    const struct pack *pack)
{
    unsigned own = own_iterators(packing, pack);
    unsigned reduced = reduced_iterators(packing, pack);
    unsigned inner = pack->is_of_lanes || !reduced ? own : reduced;
    size_t last = iterators_innermost(inner);
    const struct reference *source = first_array_read(pack->copy, pack->copy->value);
    if (!reduced || !source || reference_is_contiguous(source, last)) {
        struct plan_node *innermost = loops_over(s, 1U << last, NULL);
        innermost->role = ROLE_VECTOR;
        return loops_over(s, (own | reduced) & ~inner,
                          loops_over(s, inner & ~(1U << last), innermost));
    }
    struct plan_node *tile = node_along(NODE_TILE, axis_of_depth(__builtin_ctz(reduced)), 1,
                                        loops_over(s, own, loops_over(s, reduced, NULL)));
    tile->size = TRANSPOSED_STEPS;
    return tile;
}

// Packs what the instances in the scope's domain read.
static void fill(const struct code_scope *scope, size_t s, const struct packing *packing,
                 bool of_lanes)
{
    for (size_t i = 0; i < packing->count; i++) {
        const struct pack *pack = &packing->packs[i];
        if (pack->is_of_lanes != of_lanes) {
            continue;
        }
        struct code_scope *copying = scope_copy(scope);
        unsigned unused = ~reference_iterators(&pack->copy->references[0]);
        copying->statements[s] = pack->copy;
        copying->domains[s] = set_project(scope->domains[s], unused);
        emit_node(copying, copy_loops(s, packing, pack));
    }
}

struct packing *packing_begin(struct code_scope *scope, const struct plan_node *kernel, size_t row,
                              const struct linear *lanes)
{
    size_t s = first_member(kernel->members);
    const struct statement *original = scope->statements[s];
    struct packing *packing = xcalloc(1, sizeof *packing);
    *packing = (struct packing){statement_copying(original, original->references[0], NULL), row,
                                lanes, .count = 0};
    const struct packer packer = {scope, s, original, packing,
                                  scope_knob(scope, kernel, KNOB_PACK_ROWS)};
    packing->statement->value = rewrite(&packer, original->value);
    for (size_t i = 0; i < packing->count; i++) {
        if (!packing->packs[i].is_of_lanes) {
            allocate(scope, s, packing, &packing->packs[i]);
        }
    }
    fill(scope, s, packing, false);
    return packing;
}

static size_t moving_symbol(const struct plan_node *kernel)
{
    return kernel->split->of[ROW_FIRST] ? ROW_FIRST : ROW_LAST;
}

void packing_start_panel(struct code_scope *scope, const struct plan_node *kernel,
                         struct packing *packing)
{
    size_t s = first_member(kernel->members);
    for (size_t i = 0; i < packing->count; i++) {
        if (packing->packs[i].is_of_lanes) {
            allocate(scope, s, packing, &packing->packs[i]);
        }
    }
    scope->packings[s] = packing;
    struct code_scope *readers = scope_copy(scope);
    scope_restrict(readers, s, kernel->condition);
    packing->panel_domain = readers->domains[s];
    packing->is_complete = !kernel->split && set_implies(scope->domains[s], readers->domains[s]);
    if (kernel->split) {
        struct code *code = &scope->generator->code;
        const char *name = code_name(code, "packed_to");
        code_line(code, "long %s = %s__LONG_MAX__ / 4;", name,
                  moving_symbol(kernel) == ROW_FIRST ? "-" : "");
        packing->packed_to = scope_add_symbol(scope, name);
        return;
    }
    fill(readers, s, packing, true);
}

void packing_catch_up(const struct code_scope *scope, const struct plan_node *kernel)
{
    size_t s = first_member(kernel->members);
    const struct packing *packing = scope->packings[s];
    if (!kernel->split) {
        return;
    }
    size_t front = moving_symbol(kernel);
    const struct linear needed = scope_resolve(scope, s, *kernel->split);
    const struct linear had = linear_substitute(needed, front, linear_symbol(packing->packed_to));
    struct code_scope *readers = scope_copy(scope);
    readers->domains[s] = set_where(set_where(packing->panel_domain, needed),
                                    linear_add(linear_constant(-1), -1, had));
    fill(readers, s, packing, true);
    code_line(&scope->generator->code, "%s = %s;", scope->names[packing->packed_to],
              scope->names[front]);
}
