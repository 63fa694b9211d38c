#include "loops/codegen/partial_sums.h"

#include "loops/codegen/vectors.h"

struct fold {
    const char *op;
    const char *identity; // Null if folding the target's own value in again does no harm.
    bool selects;
};

static const struct fold folds[] = {
    [REDUCTION_SUM] = {"+", "0", false},     [REDUCTION_PRODUCT] = {"*", "1", false},
    [REDUCTION_MINIMUM] = {"<", NULL, true}, [REDUCTION_MAXIMUM] = {">", NULL, true},
    [REDUCTION_AND] = {"&", NULL, false},    [REDUCTION_OR] = {"|", "0", false},
    [REDUCTION_XOR] = {"^", "0", false},
};

static const struct element *shared_target(const struct code_scope *scope, size_t s)
{
    const struct statement *statement = scope->statements[s];
    const struct element *target = element_of(scope, s, &statement->references[0]);
    bool is_shared = statement->reduction && element_is_determined(target) &&
                     !element_uses(target, scope->lockstep.lane_symbol);
    return is_shared ? target : NULL;
}

void partial_sums_begin(struct code_scope *scope, uint64_t members)
{
    const struct code_scope *outside = scope_copy(scope);
    EACH_MEMBER(s, members) {
        const struct element *target = shared_target(scope, s);
        if (!target || element_is_vector(scope, target)) {
            continue;
        }
        // The target is read even if the statement does not run.
        scope->generator->has_failed |=
            target->array->rank && !promoted_find(scope, target) && !target->array->is_temporary;
        const struct promoted *partial = promote(scope, target, true);
        const char *identity = folds[scope->statements[s]->reduction].identity;
        if (identity) {
            promoted_fill(scope, partial, identity);
        }
        for (int i = 0; !identity && i < partial->rows * partial->vectors; i++) {
            const struct point point = {i / partial->vectors, i % partial->vectors, 0};
            code_line(
                &scope->generator->code, "%s = %s;", promoted_variable(partial, point),
                vector_splat(scope, target->array->type, element_scalar(outside, target, point)));
        }
    }
}

static const char *fold_vectors(const struct code_scope *scope, const struct fold *fold,
                                struct ir_type type, const char *a, const char *b)
{
    if (!fold->selects) {
        return vector_variable(scope, type, xformat("%s %s %s", a, fold->op, b));
    }
    a = vector_variable(scope, type, a);
    b = vector_variable(scope, type, b);
    const char *mask =
        xformat("(%s)(%s %s %s)", vector_type_in(scope, mask_type(type)), b, fold->op, a);
    return vector_variable(scope, type, vector_blend(scope, type, mask, b, a));
}

// Halves the vector until two lanes are left.
static const char *fold_halves(const struct code_scope *scope, const struct fold *fold,
                               struct ir_type type, const char *vector)
{
    struct code_scope *half = scope_copy(scope);
    while ((half->lockstep.lanes /= 2) > 1) {
        struct strings sides[2] = {{0}};
        for (int lane = 0; lane < 2 * half->lockstep.lanes; lane++) {
            strings_format(&sides[lane / half->lockstep.lanes], "%s[%d]", vector, lane);
        }
        vector = fold_vectors(half, fold, type, vector_of(half, type, &sides[0]),
                              vector_of(half, type, &sides[1]));
    }
    return vector;
}

static void fold_row(const struct code_scope *scope, const struct promoted *partial,
                     const struct fold *fold, struct point point, const char *target)
{
    struct code *code = &scope->generator->code;
    struct ir_type type = partial->element->array->type;
    code_open_block(code);
    const char *vector = promoted_variable(partial, point);
    for (point.vector = 1; point.vector < partial->vectors; point.vector++) {
        vector = fold_vectors(scope, fold, type, vector, promoted_variable(partial, point));
    }
    vector = fold_halves(scope, fold, type, vector);
    for (int lane = 0; lane < 2; lane++) {
        const char *value = xformat("%s[%d]", vector, lane);
        code_line(code, "%s = %s;", target,
                  fold->selects
                      ? xformat("%s %s %s ? %s : %s", value, fold->op, target, value, target)
                      : xformat("%s %s %s", target, fold->op, value));
    }
    code_close(code);
}

void partial_sums_end(const struct code_scope *scope, uint64_t members,
                      const struct promoted *outer)
{
    struct code_scope *outside = scope_copy(scope);
    outside->promoted = outer;
    for (const struct promoted *partial = scope->promoted; partial != outer;
         partial = partial->next) {
        const struct fold *fold = NULL;
        EACH_MEMBER(s, members) {
            const struct element *target = shared_target(scope, s);
            if (target && elements_equal(target, partial->element)) {
                fold = &folds[scope->statements[s]->reduction];
            }
        }
        for (struct point point = {0}; fold && point.row < partial->rows; point.row++) {
            fold_row(scope, partial, fold, point, element_scalar(outside, partial->element, point));
        }
    }
}
