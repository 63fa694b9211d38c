#include "loops/model/model.h"

#include <isl/space.h>

uint64_t model_members(const struct model *model)
{
    return model->statement_count == MAX_STATEMENTS ? UINT64_MAX
                                                    : member(model->statement_count) - 1;
}

bool model_has_parameter(const struct model *model, const struct ir_variable *variable)
{
    for (size_t p = 0; p < model->parameter_count; p++) {
        struct strings words = {0};
        strings_split(&words, model->parameters[p].text, " ()!~-");
        if (strings_contain(&words, variable->name)) {
            return true;
        }
    }
    return false;
}

size_t statements_common_depth(const struct statement *a, const struct statement *b)
{
    size_t depth = 0;
    while (depth < a->depth && depth < b->depth && a->loops[depth] == b->loops[depth]) {
        depth++;
    }
    return depth;
}

const struct reference *statement_reference(const struct statement *statement,
                                            const struct ir_expr *expr)
{
    for (size_t i = statement->reference_count; i-- > 0;) {
        if (statement->references[i].expr == expr) {
            return &statement->references[i];
        }
    }
    return NULL;
}

const struct loop *statement_loop(const struct statement *statement, const struct ir_expr *expr)
{
    for (size_t i = statement->depth; expr->op == IR_ACCESS && expr->variable && i-- > 0;) {
        if (statement->loops[i]->variable == expr->variable) {
            return statement->loops[i];
        }
    }
    return NULL;
}

unsigned reference_iterators(const struct reference *reference)
{
    unsigned mask = 0;
    for (size_t i = 0; i < reference->array->rank; i++) {
        mask |= linear_iterators(&reference->indices[i]);
    }
    return mask;
}

unsigned expr_iterators(const struct statement *statement, const struct ir_expr *expr)
{
    if (expr->op == IR_ACCESS) {
        const struct loop *loop = statement_loop(statement, expr);
        return loop ? linear_iterators(&loop->value)
                    : reference_iterators(statement_reference(statement, expr));
    }
    unsigned mask = 0;
    for (size_t i = 0; i < expr->operand_count; i++) {
        mask |= expr_iterators(statement, expr->operands[i]);
    }
    return mask;
}

bool references_equal(const struct reference *a, const struct reference *b)
{
    bool equal = a->array == b->array;
    for (size_t i = 0; equal && i < a->array->rank; i++) {
        equal = linear_equal(&a->indices[i], &b->indices[i]);
    }
    return equal;
}

isl_map *access_map(isl_set *domain, const struct linear *indices, size_t rank)
{
    isl_map *map = isl_map_add_dims(isl_map_from_domain(isl_set_copy(domain)), isl_dim_out, rank);
    for (size_t i = 0; i < rank; i++) {
        const struct linear index = linear_symbol(i);
        map = map_where(map, &indices[i], &index, 0);
    }
    return map;
}
