#include "loops/schedule/repeats.h"

// Whether the symbol bounds an iterator that is in a subscript, or one that is in none.
static void find_uses(const struct statement *statement, size_t symbol, bool *indexes,
                      bool *repeats)
{
    unsigned subscripts = 0;
    for (size_t r = 0; r < statement->reference_count; r++) {
        const struct reference *reference = &statement->references[r];
        bool is_large = !reference->array->is_temporary &&
                        (reference->array->is_written || reference->array->rank > 1);
        subscripts |= is_large ? reference_iterators(reference) : 0;
    }
    const struct polyhedra parts = set_polyhedra(statement->domain);
    for (size_t p = 0; p < parts.count; p++) {
        for (size_t r = 0; r < parts.items[p].count; r++) {
            const struct linear *row = &parts.items[p].rows[r];
            unsigned bounded = row->of[symbol] ? linear_iterators(row) : 0;
            *indexes |= (bounded & (subscripts | ~1U)) != 0;
            *repeats |= bounded == 1 && statement->depth > 1;
        }
    }
}

struct strings plan_repeats(const struct plan *plan)
{
    struct strings names = {0};
    for (size_t v = 0; v < plan->function->variable_count; v++) {
        const struct ir_variable *variable = plan->function->variables[v];
        bool indexes = false;
        bool repeats = false;
        for (size_t i = 0; variable->storage == IR_PARAMETER && i < plan->region_count; i++) {
            const struct model *model = plan->regions[i].model;
            for (size_t p = 0; p < model->parameter_count; p++) {
                EACH_MEMBER(s,
                            model->parameters[p].variable == variable ? model_members(model) : 0) {
                    find_uses(model->statements[s], MAX_DEPTH + p, &indexes, &repeats);
                }
            }
        }
        if (repeats && !indexes) {
            strings_add(&names, variable->name);
        }
    }
    return names;
}

static bool has_call(const struct ir_expr *expr)
{
    bool found = expr->op == IR_CALL;
    for (size_t i = 0; !found && i < expr->operand_count; i++) {
        found = has_call(expr->operands[i]);
    }
    return found;
}

bool plan_reorders(const struct plan *plan)
{
    for (size_t i = 0; plan->reorder && i < plan->region_count; i++) {
        const struct model *model = plan->regions[i].model;
        for (size_t s = 0; s < model->statement_count; s++) {
            const struct statement *statement = model->statements[s];
            if (statement->value->type.kind == IR_REAL &&
                (statement->reduction || has_call(statement->value))) {
                return true;
            }
        }
    }
    return false;
}
