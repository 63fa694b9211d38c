#include "loops/codegen/scope.h"

#include <inttypes.h>

enum {
    MAX_CONTEXT_PARTS = 3
};

struct code_scope *scope_copy(const struct code_scope *scope)
{
    return xmemdup(scope, sizeof *scope);
}

size_t scope_add_symbol(struct code_scope *scope, const char *name)
{
    if (scope->symbol_count == ROW_FIRST) {
        scope->generator->has_failed = true;
        scope->symbol_count--;
    }
    scope->names[scope->symbol_count] = name;
    return scope->symbol_count++;
}

int64_t scope_knob(const struct code_scope *scope, const struct plan_node *node,
                   enum knob_kind kind)
{
    return config_value(scope->generator->config, scope->generator->model, node, kind);
}

struct linear scope_resolve(const struct code_scope *scope, size_t statement, struct linear a)
{
    for (size_t d = MAX_DEPTH; d-- > 0;) {
        const struct iterator_binding *binding = &scope->bindings[statement][d];
        if (a.of[d] && binding->symbol) {
            a = linear_add(a, a.of[d],
                           linear_add(linear_symbol(binding->symbol), -1, *binding->axis));
        }
    }
    return a;
}

unsigned scope_set_iterators(const struct code_scope *scope, size_t statement)
{
    unsigned mask = 0;
    for (size_t d = 0; d < MAX_DEPTH; d++) {
        mask |= (unsigned)(scope->bindings[statement][d].symbol != 0) << d;
    }
    return mask;
}

void scope_bind(struct code_scope *scope, size_t statement, const struct linear *axis,
                size_t symbol)
{
    size_t depth = linear_innermost(axis);
    struct linear value = scope_resolve(scope, statement, *axis);
    isl_set *domain =
        set_where_zero(scope->domains[statement], linear_add(value, -1, linear_symbol(symbol)));
    scope->domains[statement] = set_project(domain, 1U << depth);
    scope->bindings[statement][depth] = (struct iterator_binding){symbol, axis};
}

void scope_restrict(struct code_scope *scope, size_t statement, const char *part)
{
    isl_set *set = isl_set_read_from_str(scope->generator->model->isl, part);
    unsigned bound = scope_set_iterators(scope, statement);
    for (size_t d = 0; d < MAX_DEPTH; d++) {
        if (bound >> d & 1) {
            const struct linear iterator = linear_symbol(d);
            set = set_where_zero(
                set, linear_add(iterator, -1, scope_resolve(scope, statement, iterator)));
        }
    }
    scope->domains[statement] = set_and(scope->domains[statement], set_project(set, bound));
}

void scope_assume(struct code_scope *scope, isl_set *condition)
{
    isl_set *context = set_and(scope->context, condition);
    if (isl_set_n_basic_set(context) > 1) {
        context = isl_set_coalesce(context);
    }
    scope->context = isl_set_n_basic_set(context) > MAX_CONTEXT_PARTS
                         ? isl_set_from_basic_set(isl_set_plain_unshifted_simple_hull(context))
                         : context;
}

uint64_t scope_present(const struct code_scope *scope, uint64_t members)
{
    EACH_MEMBER(s, members) {
        if (set_is_empty(set_and(scope->domains[s], scope->context))) {
            members &= ~member(s);
        }
    }
    return members;
}

isl_set *scope_any_instances(const struct code_scope *scope, uint64_t members)
{
    isl_set *any = NULL;
    EACH_MEMBER(s, members) {
        isl_set *own = set_parameters(scope->domains[s]);
        any = !any                                                ? own
              : isl_set_plain_is_equal(any, own) == isl_bool_true ? any
                                                                  : set_or(any, own);
    }
    return any;
}

static void add_term(struct text *text, int64_t factor, const char *name)
{
    text_add(text, !text->length ? (factor < 0 ? "-" : "") : factor < 0 ? " - " : " + ");
    if (!name || llabs(factor) != 1) {
        text_format(text, "%lld%s", llabs(factor), name ? " * " : "");
    }
    text_add(text, name ? name : "");
}

char *scope_text(const struct code_scope *scope, struct linear a, struct point point)
{
    const struct lockstep *lockstep = &scope->lockstep;
    const char *names[MAX_SYMBOLS];
    memcpy(names, scope->names, sizeof names);
    if (lockstep->row_symbol && lockstep->row_names) {
        names[lockstep->row_symbol] = lockstep->row_names[point.row];
    } else if (lockstep->row_symbol) {
        a.constant += a.of[lockstep->row_symbol] * point.row;
    }
    if (lockstep->lane_symbol) {
        int lane = point.vector * lockstep->lanes + (point.lane < 0 ? 0 : point.lane);
        a.constant += a.of[lockstep->lane_symbol] * lane;
    }
    for (size_t i = 0; i < MAX_SYMBOLS; i++) {
        if (names[i] && !*names[i]) {
            a = linear_substitute(a, i, linear_constant(scope->values[i]));
        }
        for (size_t same = i + 1; a.of[i] && same < MAX_SYMBOLS; same++) {
            if (names[same] == names[i] && names[i]) {
                a.of[same] += a.of[i];
                a.of[i] = 0;
            }
        }
    }
    struct text text = {0};
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (size_t i = 0; i < MAX_SYMBOLS; i++) {
            if (a.of[i] * sign > 0) {
                scope->generator->has_failed |= !names[i];
                add_term(&text, a.of[i], names[i]);
            }
        }
    }
    if (a.constant || !text.length) {
        add_term(&text, a.constant, NULL);
    }
    return text_take(&text);
}
