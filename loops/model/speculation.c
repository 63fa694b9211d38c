// Finds the statements whose conditions can become selections between vectors.
#include <isl/space.h>

#include "loops/model/model.h"

static isl_set *footprint(const struct statement *statement, const struct reference *reference)
{
    return isl_map_range(access_map(statement->domain, reference->indices, reference->array->rank));
}

// The elements exist if the region also accesses them under no condition.
static bool is_safe(const struct model *model, const struct statement *statement,
                    const struct reference *reference)
{
    if (!reference->is_conditional || !reference->array->rank) {
        return true;
    }
    isl_set *unproven = set_and(footprint(statement, reference), model->context);
    for (size_t s = 0; s < model->statement_count && !set_is_empty(unproven); s++) {
        const struct statement *other = model->statements[s];
        for (size_t r = 0; r < other->reference_count; r++) {
            const struct reference *witness = &other->references[r];
            if (witness->array == reference->array && !witness->is_conditional) {
                unproven = set_without(unproven, footprint(other, witness));
            }
        }
    }
    return set_is_empty(unproven);
}

// Whether a condition protects a division of integers.
static bool may_trap(const struct ir_expr *expr, bool is_conditional)
{
    if (is_conditional && expr_may_trap(expr)) {
        return true;
    }
    bool branches = expr_branches(expr);
    bool found = false;
    for (size_t i = 0; !found && expr->op != IR_ACCESS && i < expr->operand_count; i++) {
        found = may_trap(expr->operands[i], is_conditional || (branches && i > 0));
    }
    return found;
}

void model_find_speculable(struct model *model)
{
    for (size_t s = 0; s < model->statement_count; s++) {
        struct statement *statement = model->statements[s];
        bool safe = !may_trap(statement->value, statement->guard) &&
                    !(statement->guard && may_trap(statement->guard, false));
        for (size_t r = 0; safe && r < statement->reference_count; r++) {
            safe = is_safe(model, statement, &statement->references[r]);
        }
        statement->is_speculable = safe;
    }
}
