#include "loops/parse/reader.h"

struct ir_statement *reader_add(struct ir_block *out, enum ir_form form, const struct c_node *node)
{
    struct ir_statement *statement = ir_block_add(out, form);
    statement->line = c_line(node->cursor);
    return statement;
}

void reader_move(struct ir_block *out, struct ir_block *from)
{
    for (size_t i = 0; i < from->count; i++) {
        *ARRAY_PUSH(out->items, out->count) = from->items[i];
    }
    from->count = 0;
    ir_block_clear(from);
}

void reader_forget_ranges(struct ir_block *block, bool is_deep)
{
    for (size_t i = 0; i < block->count; i++) {
        block->items[i]->begin = block->items[i]->end = 0;
        if (is_deep) {
            reader_forget_ranges(&block->items[i]->body, true);
            reader_forget_ranges(&block->items[i]->otherwise, true);
        }
    }
}

void reader_add_barrier(struct ir_block *out, const struct c_node *node, const char *reason)
{
    reader_add(out, IR_OPAQUE, node)->reason = xstrdup(reason);
}

static void read_nested(struct c_reader *reader, const struct c_node *node, struct ir_block *out)
{
    bool outer_had_one = reader->has_stray_continue;
    if (node->kind == CXCursor_IfStmt) {
        reader_body(reader, node->children[1], false, out);
        if (node->count == 3) {
            reader_add_barrier(out, node->children[2], "it is the else of an if that is kept");
            reader_body(reader, node->children[2], false, out);
        }
    } else if (flow_is_loop(node)) {
        reader_body(reader, node->kind == CXCursor_DoStmt ? node->children[0] : c_last_child(node),
                    false, out);
        reader->has_stray_continue = outer_had_one;
    } else if (node->kind == CXCursor_SwitchStmt || node->kind == CXCursor_LabelStmt ||
               node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt ||
               node->kind == CXCursor_CompoundStmt) {
        reader_body(reader, node->kind == CXCursor_CompoundStmt ? node : c_last_child(node), false,
                    out);
    }
}

static void add_opaque(struct c_reader *reader, const struct c_node *node, struct ir_block *out)
{
    struct ir_statement *statement = reader_add(out, IR_OPAQUE, node);
    statement->reason = xstrdup(reader->reason);
    C_EACH_UNDER(inner, reader->forest, node) {
        size_t index = inner->symbol ? reader_variable(reader, inner->symbol)->index : SIZE_MAX;
        size_t at = 0;
        while (at < statement->mention_count && statement->mentions[at] != index) {
            at++;
        }
        if (inner->symbol && at == statement->mention_count) {
            *ARRAY_PUSH(statement->mentions, statement->mention_count) = index;
        }
    }
    read_nested(reader, node, &statement->body);
}

static bool read_if(struct c_reader *reader, const struct c_node *node, bool ends_turn,
                    struct ir_block *out)
{
    reader->effort = 0;
    struct ir_statement *statement = reader_add(out, IR_IF, node);
    if (!(statement->condition = reader_value(reader, node->children[0]))) {
        return false;
    }
    reader_body(reader, node->children[1], ends_turn, &statement->body);
    if (node->count == 3) {
        reader_body(reader, node->children[2], ends_turn, &statement->otherwise);
    }
    return true;
}

// `do { ... } while (0)`, as macros have it.
static bool runs_once(const struct c_reader *reader, const struct c_node *loop)
{
    const struct c_node *condition = c_bare(c_last_child(loop));
    struct ir_expr *value =
        condition->kind == CXCursor_IntegerLiteral ? compose_evaluated(condition->cursor) : NULL;
    bool is_once = value && value->integer == 0 && !flow_jump(reader->forest, loop);
    ir_expr_free(value);
    C_EACH_UNDER(node, reader->forest, loop) {
        is_once &= node->kind != CXCursor_ContinueStmt;
    }
    return is_once;
}

static bool read_form(struct c_reader *reader, const struct c_node *node, bool ends_turn,
                      struct ir_block *out)
{
    switch (node->kind) {
    case CXCursor_NullStmt:
        return true;
    case CXCursor_CompoundStmt:
        reader_body(reader, node, ends_turn, &reader_add(out, IR_BLOCK, node)->body);
        return true;
    case CXCursor_ForStmt:
        return reader_loop(reader, node, out);
    case CXCursor_IfStmt:
        return read_if(reader, node, ends_turn, out);
    case CXCursor_ContinueStmt:
        reader->has_stray_continue |= !ends_turn;
        return ends_turn || reader_refuse(reader, "it is a continue");
    case CXCursor_DoStmt:
        if (!runs_once(reader, node)) {
            return reader_refuse(reader, "it is a do loop");
        }
        reader_body(reader, node->children[0], false, &reader_add(out, IR_BLOCK, node)->body);
        return true;
    case CXCursor_WhileStmt:
        return reader_refuse(reader, "it is a while loop");
    case CXCursor_ReturnStmt:
        return reader_refuse(reader, "it is a return");
    case CXCursor_SwitchStmt:
        return reader_refuse(reader, "it is a switch");
    case CXCursor_GCCAsmStmt:
        return reader_refuse(reader, "it is assembly");
    default:
        if (clang_isDeclaration(node->kind)) {
            return reader_declaration(reader, node, out);
        }
        if (clang_isExpression(node->kind)) {
            return reader_effect(reader, node, out);
        }
        return reader_refuse(reader, "it is a jump or a label");
    }
}

void reader_statement(struct c_reader *reader, const struct c_node *node, bool ends_turn,
                      struct ir_block *out)
{
    bool is_declarator = node->parent->kind == CXCursor_DeclStmt;
    struct c_placement placement =
        layout_place(&reader->layout, is_declarator ? node->parent : node);
    struct ir_block parts = {0};
    bool ok;
    if (placement.has_pragma) {
        ok = reader_refuse(reader, "it follows a pragma");
    } else if (placement.has_directive) {
        ok = reader_refuse(reader, "it holds a #define, an #include or a part of an #if");
    } else {
        ok = read_form(reader, node, ends_turn, &parts);
    }
    if (!ok) {
        ir_block_clear(&parts);
        add_opaque(reader, node, &parts);
    }
    if (parts.count > 1 && !is_declarator) {
        struct ir_block whole = {0};
        reader_move(&reader_add(&whole, IR_BLOCK, node)->body, &parts);
        parts = whole;
    }
    if (placement.is_parallel || placement.has_pragma) {
        reader_forget_ranges(&parts, true); // A pragma may bind several loops.
    }
    if (parts.count == 1 && !(is_declarator && node->parent->count > 1)) {
        parts.items[0]->begin = placement.range.begin;
        parts.items[0]->end = placement.range.end;
    }
    reader_move(out, &parts);
}
