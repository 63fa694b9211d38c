#include "loops/ir/ir.h"

const char *ir_type_name(struct ir_type type)
{
    bool is_signed = type.kind == IR_SIGNED;
    if (type.kind == IR_OTHER) {
        return "void";
    }
    if (type.kind == IR_REAL) {
        return type.bytes == 4 ? "float" : "double";
    }
    switch (type.bytes) {
    case 1:
        return is_signed ? "signed char" : "unsigned char";
    case 2:
        return is_signed ? "short" : "unsigned short";
    case 4:
        return is_signed ? "int" : "unsigned";
    default:
        return is_signed ? "long long" : "unsigned long long";
    }
}

struct ir_expr *ir_expr_copy(const struct ir_expr *expr)
{
    if (!expr) {
        return NULL;
    }
    struct ir_expr *copy = xmemdup(expr, sizeof *expr);
    copy->text = xstrdup(expr->text);
    copy->operands = NULL;
    copy->operand_count = 0;
    for (size_t i = 0; i < expr->operand_count; i++) {
        *ARRAY_PUSH(copy->operands, copy->operand_count) = ir_expr_copy(expr->operands[i]);
    }
    return copy;
}

void ir_expr_free(struct ir_expr *expr)
{
    if (!expr) {
        return;
    }
    for (size_t i = 0; i < expr->operand_count; i++) {
        ir_expr_free(expr->operands[i]);
    }
    free(expr->operands);
    free(expr->text);
    free(expr);
}

struct ir_statement *ir_block_add(struct ir_block *block, enum ir_form form)
{
    struct ir_statement *statement = xcalloc(1, sizeof *statement);
    statement->form = form;
    *ARRAY_PUSH(block->items, block->count) = statement;
    return statement;
}

void ir_block_clear(struct ir_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        struct ir_statement *statement = block->items[i];
        ir_expr_free(statement->target);
        ir_expr_free(statement->value);
        ir_expr_free(statement->condition);
        ir_block_clear(&statement->body);
        ir_block_clear(&statement->otherwise);
        free(statement->reason);
        free(statement->mentions);
        free(statement);
    }
    free(block->items);
    *block = (struct ir_block){0};
}

void ir_function_free(struct ir_function *function)
{
    if (!function) {
        return;
    }
    ir_block_clear(&function->body);
    for (size_t i = 0; i < function->variable_count; i++) {
        struct ir_variable *variable = function->variables[i];
        for (size_t d = 0; d < variable->rank; d++) {
            ir_expr_free(variable->extents[d]);
        }
        free(variable->extents);
        free(variable->name);
        free(variable);
    }
    free(function->variables);
    strings_clear(&function->assumptions);
    strings_clear(&function->reserved);
    free(function->source);
    free(function->name);
    free(function);
}
