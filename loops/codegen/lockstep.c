// Loops whose iterations run several at a time: unrolled and jammed, or in vectors.
#include "loops/codegen/emit.h"
#include "loops/codegen/expressions.h"
#include "loops/codegen/partial_sums.h"
#include "loops/codegen/promotion.h"

struct loop_parts {
    const struct code_scope *outside;
    const struct plan_node *node;
    uint64_t members;
    const char *name;
    struct range range;
    struct range interior; // The values at which each statement has all of its inner iterations.
    struct code_scope *single; // Inside the loop, for one iteration,
    struct code_scope *wide;   // and for several of the interior.
};

// Whether running an iteration again does no harm, so that the last vector may overlap another.
static bool is_idempotent(const struct loop_parts *parts)
{
    const struct code_scope *scope = parts->wide;
    EACH_MEMBER(s, parts->members) {
        const struct element *element = element_of(scope, s, &scope->statements[s]->references[0]);
        if (element->array->is_temporary && !storage_find(scope, element->array)) {
            continue;
        }
        if (!element_uses(element, parts->range.symbol) || !element_is_determined(element) ||
            !is_unaliased(scope, parts->members, element) ||
            !overwrites(scope, parts->node->children[0], element)) {
            return false;
        }
    }
    return true;
}

static void emit_body(const struct loop_parts *parts, const struct code_scope *inside)
{
    emit_node(inside, parts->node->children[0]);
    code_close(&inside->generator->code);
}

// The whole steps that are left of the interior.
static void emit_steps(const struct loop_parts *parts, const struct code_scope *inside, int step,
                       bool is_shared)
{
    struct code *code = &inside->generator->code;
    const char *name = parts->name;
    const char *end = text_plus(parts->interior.high, 2 - step);
    if (!is_shared) {
        code_open(code, "for (; %s < %s; %s += %d)", name, end, name, step);
        emit_prefetches(inside, parts->node, parts->members);
        emit_body(parts, inside);
        return;
    }
    struct code_scope *shared = scope_copy(inside);
    code_line(code, "#pragma omp parallel for");
    const char *own = shared->names[parts->range.symbol] = code_name(code, "%s", name);
    shared->is_parallel = true;
    code_open(code, "for (long %s = %s; %s < %s; %s += %d)", own, name, own, end, own, step);
    emit_body(parts, shared);
    code_line(code, "%s += TUNE_MAX(%s - %s, 0) / %d * %d;", name,
              text_plus(parts->interior.high, 1), name, step, step);
}

// Single vectors, of which the last ends with the interior.
static void emit_overlapping(const struct loop_parts *parts, const struct code_scope *inside)
{
    struct code *code = &inside->generator->code;
    const struct range *interior = &parts->interior;
    const char *name = parts->name;
    const char *last = text_plus(interior->high, 1 - inside->lockstep.lanes);
    const char *fits = interior->count ? "" : xformat(" && %s <= %s", interior->low, last);
    code_open(code, "for (; %s < %s%s; %s += %d)", name, text_plus(interior->high, 1), fits, name,
              inside->lockstep.lanes);
    code_line(code, "%s = TUNE_MIN(%s, %s);", name, name, last);
    emit_body(parts, inside);
}

// Each of these is true if it is known to leave no iteration of the interior.
static bool emit_vectors(struct loop_parts *parts, int lanes)
{
    struct code_scope *wide = parts->wide;
    int64_t count = parts->interior.count;
    int vectors =
        wide->panel ? wide->tile.vectors : (int)scope_knob(wide, parts->node, KNOB_INTERLEAVE);
    vectors = count && count / lanes < vectors ? (int)(count / lanes) : vectors;
    bool is_shared = is_threaded(parts->outside, parts->node);
    wide->lockstep.lane_symbol = parts->range.symbol;
    wide->lockstep.lanes = lanes;
    wide->lockstep.vectors = vectors;
    wide->sharing = wide->lockstep.row_symbol ? parts->members : 0;
    parts->members = scope_present(wide, parts->members);
    bool overlaps = is_idempotent(parts);
    const struct promoted *outer = wide->promoted;
    partial_sums_begin(wide, parts->members);
    emit_steps(parts, wide, vectors * lanes, is_shared);
    struct code_scope *narrow = scope_copy(wide);
    narrow->lockstep.vectors = 1;
    bool is_done = count && count % ((int64_t)vectors * lanes) == 0;
    if (!is_done && overlaps) {
        emit_overlapping(parts, narrow);
    } else if (!is_done && vectors > 1) {
        emit_steps(parts, narrow, lanes, false);
    }
    partial_sums_end(wide, parts->members, outer);
    return count && (overlaps || count % lanes == 0);
}

static bool emit_rows(struct loop_parts *parts, int rows)
{
    parts->wide->lockstep.row_symbol = parts->range.symbol;
    parts->wide->lockstep.rows = rows;
    emit_steps(parts, parts->wide, rows, is_threaded(parts->outside, parts->node));
    return parts->interior.count && parts->interior.count % rows == 0;
}

static void emit_parts(struct loop_parts *parts, int step)
{
    const struct code_scope *scope = parts->outside;
    struct code *code = &scope->generator->code;
    const struct range *range = &parts->range;
    const char *name = parts->name;
    parts->wide = scope_copy(parts->single);
    scope_assume(parts->wide, range_holds(scope, &parts->interior, range->symbol));
    scope_assume(parts->single, range_holds(scope, range, range->symbol));
    bool ends_alike = strcmp(parts->interior.high, range->high) == 0;
    if (!ends_alike && range->parts.count > 1) {
        parts->interior.high = xformat("TUNE_MIN(%s, %s)", parts->interior.high, range->high);
        parts->interior.count = 0;
    }
    code_line(code, "long %s = %s;", name, range->low);
    if (strcmp(parts->interior.low, range->low) != 0) {
        code_open(code, "for (; %s < %s && %s <= %s; %s++)", name, parts->interior.low, name,
                  range->high, name);
        emit_body(parts, parts->single);
    }
    bool is_done =
        parts->node->role == ROLE_JAM ? emit_rows(parts, step) : emit_vectors(parts, step);
    if (!is_done || !ends_alike) {
        code_open(code, "for (; %s < %s; %s++)", name, text_plus(range->high, 1), name);
        if (ends_alike && parts->node->role == ROLE_VECTOR) {
            code_line(code, "TUNE_FEW_ITERATIONS();");
        }
        emit_body(parts, parts->single);
    }
}

static int step_of(const struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    if (node->role == ROLE_JAM) {
        return scope->lockstep.row_symbol ? 1
               : scope->panel             ? scope->tile.rows
                                          : (int)scope_knob(scope, node, KNOB_JAM);
    }
    int lanes = INT32_MAX;
    EACH_MEMBER(s, members) {
        int own = statement_lanes(scope->generator, scope->statements[s],
                                  linear_innermost(&node->axis[s]));
        lanes = own < lanes ? own : lanes;
    }
    return scope->lockstep.lane_symbol ? 1 : lanes;
}

bool emit_lockstep(const struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    struct generator *generator = scope->generator;
    int step = step_of(scope, node, members);
    bool may_ascend = node->direction > 0 || node->is_parallel || generator->config->plan->reorder;
    if (step == 1 || !may_ascend || generator->has_failed) {
        return false;
    }
    const struct generator before = *generator;
    code_open_block(&generator->code);
    struct loop_parts parts = {
        .outside = scope,
        .node = node,
        .members = members,
        .name = code_name(&generator->code, "%s", axis_name(generator->model, node)),
        .range = range_along(scope, members, node->axis, scope->symbol_count),
    };
    parts.single = enter_loop(scope, node, members, parts.name);
    isl_set *interior = loop_interior(parts.single, members, &parts.range, step);
    if (interior) {
        parts.interior = range_of(scope, interior, parts.range.symbol);
        emit_parts(&parts, step);
    }
    code_close(&generator->code);
    if (interior && !generator->has_failed) {
        return true;
    }
    code_rewind(&generator->code, &before.code);
    generator->buffer_count = before.buffer_count;
    generator->has_failed = false;
    return false;
}
