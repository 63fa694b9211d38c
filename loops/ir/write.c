#include "base/json_writer.h"
#include "loops/ir/ir.h"
#include "loops/ir/names.h"

static void put_type(struct text *out, struct ir_type type)
{
    json_put_text(out, "kind", ir_kind_names[type.kind]);
    json_put_integer(out, "bytes", type.bytes);
}

static void put_expr(struct text *out, const char *key, const struct ir_expr *expr)
{
    if (!expr) {
        if (!key) {
            json_put_raw(out, NULL, NULL);
        }
        return;
    }
    json_open(out, key, '{');
    json_put_text(out, "op", ir_operator_names[expr->op]);
    put_type(out, expr->type);
    if (expr->text) {
        json_put_text(out, "text", expr->text);
    }
    if (expr->integer) { // As text, since a JSON number may lose digits.
        json_put_owned(out, "integer", xformat("%lld", (long long)expr->integer));
    }
    if (expr->variable) {
        json_put_integer(out, "variable", (int64_t)expr->variable->index);
    }
    if (expr->operand_count) {
        json_open(out, "operands", '[');
        for (size_t i = 0; i < expr->operand_count; i++) {
            put_expr(out, NULL, expr->operands[i]);
        }
        json_close(out, ']');
    }
    json_close(out, '}');
}

static void put_block(struct text *out, const char *key, const struct ir_block *block);

static void put_statement(struct text *out, const struct ir_statement *statement)
{
    json_open(out, NULL, '{');
    json_put_text(out, "form", ir_form_names[statement->form]);
    json_put_integer(out, "line", statement->line);
    json_put_integer(out, "begin", (int64_t)statement->begin);
    json_put_integer(out, "end", (int64_t)statement->end);
    if (statement->variable) {
        json_put_integer(out, "variable", (int64_t)statement->variable->index);
    }
    put_expr(out, "target", statement->target);
    put_expr(out, "value", statement->value);
    put_expr(out, "condition", statement->condition);
    if (statement->step) {
        json_put_integer(out, "step", statement->step);
    }
    if (statement->form == IR_OPAQUE) {
        json_put_text(out, "reason", statement->reason);
        json_open(out, "mentions", '[');
        for (size_t i = 0; i < statement->mention_count; i++) {
            json_put_integer(out, NULL, (int64_t)statement->mentions[i]);
        }
        json_close(out, ']');
    }
    put_block(out, "body", &statement->body);
    put_block(out, "otherwise", &statement->otherwise);
    json_close(out, '}');
}

static void put_block(struct text *out, const char *key, const struct ir_block *block)
{
    if (block->count) {
        json_open(out, key, '[');
        for (size_t i = 0; i < block->count; i++) {
            put_statement(out, block->items[i]);
        }
        json_close(out, ']');
    }
}

static void put_variable(struct text *out, const struct ir_variable *variable)
{
    json_open(out, NULL, '{');
    json_put_text(out, "name", variable->name);
    json_put_text(out, "storage", ir_storage_names[variable->storage]);
    put_type(out, variable->type);
    json_put_bool(out, "pointer", variable->is_pointer);
    json_put_bool(out, "restrict", variable->is_restrict);
    json_open(out, "extents", '[');
    for (size_t d = 0; d < variable->rank; d++) {
        put_expr(out, NULL, variable->extents[d]);
    }
    json_close(out, ']');
    json_close(out, '}');
}

char *ir_function_json(const struct ir_function *function)
{
    struct text out = {0};
    json_open(&out, NULL, '{');
    json_put_text(&out, "name", function->name);
    json_put_integer(&out, "begin", (int64_t)function->begin);
    json_open(&out, "variables", '[');
    for (size_t i = 0; i < function->variable_count; i++) {
        put_variable(&out, function->variables[i]);
    }
    json_close(&out, ']');
    put_block(&out, "body", &function->body);
    json_put_strings(&out, "assumptions", &function->assumptions);
    json_put_strings(&out, "reserved", &function->reserved);
    json_put_text(&out, "source", function->source);
    json_close(&out, '}');
    return text_take(&out);
}
