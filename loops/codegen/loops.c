// Plain loops, and loops over tiles.
#include <inttypes.h>

#include "loops/codegen/emit.h"

enum {
    MAX_SHORT_LOOP = 7, // Iterations of a loop that is unrolled whole, within a vector loop,
    MAX_UNROLLED = 256, // and the vector statements that this may come to.
};

bool is_threaded(const struct code_scope *scope, const struct plan_node *node)
{
    return !scope->is_parallel && !scope->lockstep.row_symbol && !scope->lockstep.lane_symbol &&
           scope_knob(scope, node, KNOB_PARALLEL);
}

struct plan_node *loops_over(size_t statement, unsigned iterators, struct plan_node *child)
{
    struct plan_node *node = child ? child : node_new(NODE_STATEMENT, member(statement), NULL);
    for (size_t d = MAX_DEPTH; d-- > 0;) {
        node = iterators >> d & 1 ? node_along(NODE_LOOP, axis_of_depth(d), 1, node) : node;
    }
    return node;
}

struct code_scope *enter_loop(const struct code_scope *scope, const struct plan_node *node,
                              uint64_t members, const char *name)
{
    struct code_scope *inside = scope_copy(scope);
    size_t symbol = scope_add_symbol(inside, name);
    EACH_MEMBER(s, node->members) {
        if (!(members & member(s))) {
            inside->domains[s] = isl_set_empty(isl_set_get_space(scope->domains[s]));
        }
        scope_bind(inside, s, &node->axis[s], symbol);
    }
    return inside;
}

static bool is_short(const struct code_scope *scope, const struct range *range)
{
    const struct lockstep *lockstep = &scope->lockstep;
    int64_t statements = (int64_t)lockstep->vectors * lockstep_rows(lockstep);
    return lockstep->lane_symbol && !scope->panel && range->count > 0 &&
           range->count <= MAX_SHORT_LOOP &&
           statements * scope->unrolled * range->count <= MAX_UNROLLED;
}

static void emit_unrolled(const struct code_scope *inside, const struct plan_node *node,
                          const struct range *range)
{
    int64_t first = strtoll(node->direction > 0 ? range->low : range->high, NULL, 10);
    for (int64_t step = 0; step < range->count; step++) {
        struct code_scope *copy = scope_copy(inside);
        copy->unrolled *= range->count;
        copy->names[range->symbol] = "";
        copy->values[range->symbol] = first + node->direction * step;
        scope_assume(copy, set_fix(set_everything(copy->context), range->symbol,
                                   copy->values[range->symbol]));
        emit_node(copy, node->children[0]);
    }
}

static void emit_plain_loop(const struct code_scope *scope, const struct plan_node *node,
                            uint64_t members)
{
    struct generator *generator = scope->generator;
    struct code *code = &generator->code;
    const struct range range = range_along(scope, members, node->axis, scope->symbol_count);
    struct code_scope *inside = enter_loop(scope, node, members, NULL);
    scope_assume(inside, range_holds(scope, &range, range.symbol));
    if (is_short(scope, &range)) {
        emit_unrolled(inside, node, &range);
        return;
    }
    if (is_threaded(scope, node)) {
        code_line(code, "#pragma omp parallel for");
        inside->is_parallel = true;
    } else if (node->size) {
        code_line(code, "#pragma GCC unroll %d", node->size);
    }
    const char *name = code_name(code, "%s", axis_name(generator->model, node));
    inside->names[range.symbol] = name;
    bool ascends = node->direction > 0;
    const char *start = ascends ? range.low : range.high;
    const char *end = ascends ? text_plus(range.high, 1) : range.low;
    if (strchr(end, '(') && inside->is_parallel == scope->is_parallel) { // Or gcc drops the pragma.
        const char *bound = code_name(code, "%s_end", name);
        start = xformat("%s, %s = %s", start, bound, end);
        end = bound;
    }
    code_open(code, "for (long %s = %s; %s %s %s; %s%s)", name, start, name,
              ascends ? "<" : ">=", end, name, ascends ? "++" : "--");
    emit_node(inside, node->children[0]);
    code_close(code);
}

// The iterations before the split, the one at it, and those after it.
static void emit_split_loop(const struct code_scope *scope, const struct plan_node *node)
{
    for (int side = -1; side <= 1; side++) {
        struct code_scope *part = scope_copy(scope);
        EACH_MEMBER(s, node->members) {
            struct linear beyond =
                scope_resolve(scope, s, linear_add(node->axis[s], -1, *node->split));
            part->domains[s] =
                side ? set_where(part->domains[s], linear_shift(linear_scale(side, beyond), -1))
                     : set_where_zero(part->domains[s], beyond);
        }
        struct plan_node whole = *node;
        whole.split = NULL;
        whole.role = side ? node->role : ROLE_PLAIN;
        emit_node(part, &whole);
    }
}

void emit_loop(const struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    if (node->split) {
        emit_split_loop(scope, node);
    } else if (node->role == ROLE_PLAIN || !emit_lockstep(scope, node, members)) {
        emit_plain_loop(scope, node, members);
    }
}

struct code_scope *open_tiles(const struct code_scope *scope, const struct plan_node *node,
                              uint64_t members, int64_t size, size_t first)
{
    struct code *code = &scope->generator->code;
    const struct range range = range_along(scope, members, node->axis, first);
    struct code_scope *inside = scope_copy(scope);
    if (is_threaded(scope, node)) {
        code_line(code, "#pragma omp parallel for schedule(static, 1)");
        inside->is_parallel = true;
    }
    const char *loop = axis_name(scope->generator->model, node);
    bool ascends = node->direction > 0;
    const char *near = code_name(code, ascends ? "%s_first" : "%s_last", loop);
    code_open(code, "for (long %s = %s; %s %s %s; %s %c= %" PRId64 ")", near,
              ascends ? range.low : range.high, near,
              ascends ? "<" : ">=", ascends ? text_plus(range.high, 1) : range.low, near,
              ascends ? '+' : '-', size);
    bool divides = range.count > 0 && range.count % size == 0;
    const char *far = code_name(code, ascends ? "%s_last" : "%s_first", loop);
    const char *end = text_plus(near, node->direction * (size - 1));
    code_line(code, "const long %s __attribute__((unused)) = %s;", far,
              divides ? end
                      : xformat("%s(%s, %s)", ascends ? "TUNE_MIN" : "TUNE_MAX", end,
                                ascends ? range.high : range.low));
    inside->names[first] = ascends ? near : far;
    inside->names[first + 1] = ascends ? far : near;

    const struct linear span = linear_add(linear_symbol(first + 1), -1, linear_symbol(first));
    isl_set *known =
        set_and(range_holds(scope, &range, first), range_holds(scope, &range, first + 1));
    known = set_where(known, linear_shift(span, divides ? 1 - size : 0));
    scope_assume(inside, set_where(known, linear_add(linear_constant(size - 1), -1, span)));
    EACH_MEMBER(s, node->members) {
        inside->domains[s] = set_between(scope->domains[s], first,
                                         scope_resolve(scope, s, node->axis[s]), first + 1);
    }
    return inside;
}
