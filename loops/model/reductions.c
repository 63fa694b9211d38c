// Finds the statements that fold a value into their target.
#include "loops/model/model.h"

struct operation {
    const char *text;
    enum ir_operator op;
    enum reduction_kind reduction;
};

static const struct operation operations[] = {
    {"+", IR_BINARY, REDUCTION_SUM},      {"-", IR_BINARY, REDUCTION_SUM},
    {"*", IR_BINARY, REDUCTION_PRODUCT},  {"&", IR_BINARY, REDUCTION_AND},
    {"|", IR_BINARY, REDUCTION_OR},       {"^", IR_BINARY, REDUCTION_XOR},
    {"fmin", IR_CALL, REDUCTION_MINIMUM}, {"fminf", IR_CALL, REDUCTION_MINIMUM},
    {"fmax", IR_CALL, REDUCTION_MAXIMUM}, {"fmaxf", IR_CALL, REDUCTION_MAXIMUM},
};

static enum reduction_kind reduction_of(const struct ir_expr *expr)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (expr_is(expr, operations[i].op, operations[i].text)) {
            return operations[i].reduction;
        }
    }
    return REDUCTION_NONE;
}

// Skips conversions that keep every bit of the target's type.
static const struct ir_expr *unconverted(const struct ir_expr *expr, struct ir_type target)
{
    while (expr->op == IR_CONVERT) {
        const struct ir_expr *operand = expr->operands[0];
        if ((operand->type.kind == IR_REAL) != (target.kind == IR_REAL) ||
            operand->type.bytes < target.bytes) {
            break;
        }
        expr = operand;
    }
    return expr;
}

static bool is_target(const struct statement *statement, const struct ir_expr *expr)
{
    const struct reference *reference =
        expr->op == IR_ACCESS ? statement_reference(statement, expr) : NULL;
    return reference && references_equal(reference, &statement->references[0]);
}

// Whether the target is an operand in a chain of operations of one kind.
static bool folds(const struct statement *statement, const struct ir_expr *expr,
                  enum reduction_kind reduction)
{
    expr = unconverted(expr, statement->references[0].array->type);
    if (is_target(statement, expr)) {
        return true;
    }
    return reduction_of(expr) == reduction &&
           (folds(statement, expr->operands[0], reduction) ||
            (*expr->text != '-' && folds(statement, expr->operands[1], reduction)));
}

// Skips the promotion of a small integer, which keeps its value.
static const struct ir_expr *unpromoted(const struct ir_expr *expr)
{
    bool is_promoted = expr->op == IR_CONVERT && expr->type.kind == IR_SIGNED &&
                       expr->operands[0]->type.kind != IR_REAL &&
                       expr->operands[0]->type.bytes < expr->type.bytes;
    return is_promoted ? expr->operands[0] : expr;
}

// a < b ? a : b, and its variants, where the target is one of the two and both have its type.
static enum reduction_kind selection_of(const struct statement *statement,
                                        const struct ir_expr *expr)
{
    const struct ir_expr *test = expr->operands[0];
    if (test->op != IR_BINARY || !strchr("<>", test->text[0]) || test->text[1] == test->text[0]) {
        return REDUCTION_NONE;
    }
    const struct ir_expr *left = unpromoted(test->operands[0]);
    const struct ir_expr *right = unpromoted(test->operands[1]);
    const struct ir_expr *first = unpromoted(expr->operands[1]);
    const struct ir_expr *second = unpromoted(expr->operands[2]);
    bool is_straight = exprs_equal(left, first) && exprs_equal(right, second);
    bool is_crossed = exprs_equal(left, second) && exprs_equal(right, first);
    if ((!is_straight && !is_crossed) || left->type.kind != right->type.kind ||
        left->type.bytes != right->type.bytes ||
        is_target(statement, left) == is_target(statement, right)) {
        return REDUCTION_NONE;
    }
    return (test->text[0] == '<') == is_straight ? REDUCTION_MINIMUM : REDUCTION_MAXIMUM;
}

static void find_reduction(struct statement *statement)
{
    struct reference *references = statement->references;
    const struct ir_expr *value = unconverted(statement->value, references[0].array->type);
    enum reduction_kind reduction = reduction_of(value);
    size_t expected = 1; // Any further read of the target makes it a recurrence.
    if (value->op == IR_CONDITIONAL) {
        reduction = selection_of(statement, value);
        expected = 2;
    } else if (reduction && !folds(statement, value, reduction)) {
        return;
    }
    size_t reads = 0;
    for (size_t i = 1; i < statement->reference_count; i++) {
        reads += references_equal(&references[i], &references[0]);
    }
    if (!reduction || reads != expected) {
        return;
    }
    statement->reduction = reduction;
    for (size_t i = 0; i < statement->reference_count; i++) {
        references[i].is_accumulator = references_equal(&references[i], &references[0]);
    }
}

void model_find_reductions(struct model *model)
{
    for (size_t i = 0; i < model->statement_count; i++) {
        find_reduction(model->statements[i]);
    }
}
