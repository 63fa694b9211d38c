#include "loops/model/syntax.h"

bool exprs_equal(const struct ir_expr *a, const struct ir_expr *b)
{
    bool equal = a->op == b->op && a->variable == b->variable && a->type.kind == b->type.kind &&
                 a->type.bytes == b->type.bytes && a->operand_count == b->operand_count &&
                 strcmp(a->text ? a->text : "", b->text ? b->text : "") == 0;
    for (size_t i = 0; equal && i < a->operand_count; i++) {
        equal = exprs_equal(a->operands[i], b->operands[i]);
    }
    return equal;
}

bool expr_is(const struct ir_expr *expr, enum ir_operator op, const char *text)
{
    return expr->op == op && strcmp(expr->text, text) == 0;
}

bool expr_branches(const struct ir_expr *expr)
{
    return expr->op == IR_CONDITIONAL || expr_is(expr, IR_BINARY, "&&") ||
           expr_is(expr, IR_BINARY, "||");
}

bool expr_may_trap(const struct ir_expr *expr)
{
    return expr->op == IR_BINARY && expr->type.kind != IR_REAL && strchr("/%", *expr->text) &&
           (expr->operands[1]->op != IR_CONSTANT || expr->operands[1]->integer < 1);
}

struct ir_expr *expr_new(enum ir_operator op, struct ir_type type, const char *text,
                         const struct ir_expr *a, const struct ir_expr *b, const struct ir_expr *c)
{
    struct ir_expr *expr = xcalloc(1, sizeof *expr);
    *expr = (struct ir_expr){.op = op, .type = type, .text = xstrdup(text)};
    const struct ir_expr *operands[] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        if (operands[i]) {
            *ARRAY_PUSH(expr->operands, expr->operand_count) = (struct ir_expr *)operands[i];
        }
    }
    return expr;
}

const struct ir_expr *expr_replace(const struct ir_expr *expr, const struct ir_expr *part,
                                   const struct ir_expr *value)
{
    if (expr == part || expr->op == IR_CONSTANT || expr->op == IR_ACCESS) {
        return expr == part ? value : expr;
    }
    const struct ir_expr *operands[3] = {0};
    for (size_t i = 0; i < expr->operand_count && i < COUNT_OF(operands); i++) {
        operands[i] = expr_replace(expr->operands[i], part, value);
    }
    return expr_new(expr->op, expr->type, expr->text, operands[0], operands[1], operands[2]);
}

bool expr_reads_array(const struct ir_expr *expr)
{
    bool found = expr->op == IR_ACCESS && expr->operand_count;
    for (size_t i = 0; !found && i < expr->operand_count; i++) {
        found = expr_reads_array(expr->operands[i]);
    }
    return found;
}

void block_mark_written(const struct ir_block *block, bool *is_written)
{
    for (size_t i = 0; i < block->count; i++) {
        const struct ir_statement *item = block->items[i];
        if (item->form == IR_ASSIGN) {
            is_written[item->target->variable->index] = true;
        } else if (item->form == IR_DECLARE || item->form == IR_FOR) {
            is_written[item->variable->index] = true;
        }
        block_mark_written(&item->body, is_written);
        block_mark_written(&item->otherwise, is_written);
    }
}

bool expr_reads_any(const struct ir_expr *expr, const bool *variables)
{
    bool found = expr->op == IR_ACCESS && variables[expr->variable->index];
    for (size_t i = 0; !found && i < expr->operand_count; i++) {
        found = expr_reads_any(expr->operands[i], variables);
    }
    return found;
}

const struct ir_statement *block_only_assignment(const struct ir_block *block)
{
    const struct ir_statement *item = block->count == 1 ? block->items[0] : NULL;
    return item && item->form == IR_BLOCK    ? block_only_assignment(&item->body)
           : item && item->form == IR_ASSIGN ? item
                                             : NULL;
}

static bool has_operand(const struct ir_expr *expr, const struct ir_expr *operand)
{
    bool found = exprs_equal(expr, operand);
    for (size_t i = 0; !found && expr->op != IR_ACCESS && i < expr->operand_count; i++) {
        found = has_operand(expr->operands[i], operand);
    }
    return found;
}

const struct ir_expr *if_as_selection(const struct ir_statement *item)
{
    const struct ir_statement *first = block_only_assignment(&item->body);
    const struct ir_statement *second = block_only_assignment(&item->otherwise);
    if (first && second && exprs_equal(first->target, second->target)) {
        return expr_new(IR_CONDITIONAL, first->value->type, NULL, item->condition, first->value,
                        second->value);
    }
    const struct ir_expr *test = item->condition;
    if (first && !item->otherwise.count && test->op == IR_BINARY && strchr("<>", *test->text) &&
        has_operand(test, first->target)) {
        return expr_new(IR_CONDITIONAL, first->value->type, NULL, test, first->value,
                        first->target);
    }
    return NULL;
}
