// The statements of a block, one after another.
#include "loops/parse/reader.h"

static bool has_opaque(const struct ir_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        const struct ir_statement *statement = block->items[i];
        if (statement->form == IR_OPAQUE || has_opaque(&statement->body) ||
            has_opaque(&statement->otherwise)) {
            return true;
        }
    }
    return false;
}

static bool ends_in_continue(const struct c_node *node)
{
    return node->kind == CXCursor_ContinueStmt ||
           (node->kind == CXCursor_CompoundStmt && node->count &&
            ends_in_continue(c_last_child(node)));
}

struct sequence {
    const struct c_node **nodes;
    size_t count;
    bool ends_turn;
    bool drops_temporaries;
    bool has_dropped;
};

static void read_sequence(struct c_reader *reader, struct sequence *sequence, size_t first,
                          struct ir_block *out);

// After `if (c) continue;`, the rest of the body is the `if`'s other branch.
static bool read_guard(struct c_reader *reader, struct sequence *sequence, size_t at,
                       struct ir_block *out)
{
    const struct c_node *node = sequence->nodes[at];
    if (!sequence->ends_turn || node->kind != CXCursor_IfStmt || node->count != 2 ||
        !ends_in_continue(node->children[1])) {
        return false;
    }
    reader_statement(reader, node, true, out);
    struct ir_statement *guard = out->items[out->count - 1];
    if (guard->form != IR_IF) {
        read_sequence(reader, sequence, at + 1, out);
        return true;
    }
    guard->begin = guard->end = 0;
    read_sequence(reader, sequence, at + 1, &guard->otherwise);
    if (!guard->body.count) {
        guard->condition = compose_unary("!", guard->condition);
        reader_move(&guard->body, &guard->otherwise);
    }
    return true;
}

static bool is_within_for(const struct c_node *node)
{
    while (node && node->kind != CXCursor_ForStmt) {
        node = node->parent;
    }
    return node;
}

// What is left out of the IR must outlive the replacing of statements around it, unless its whole
// loop goes. So those before it lose their ranges.
static void read_sequence(struct c_reader *reader, struct sequence *sequence, size_t first,
                          struct ir_block *out)
{
    for (size_t i = first; i < sequence->count; i++) {
        const struct c_node *node = sequence->nodes[i];
        const struct c_node *whole = node->parent->kind == CXCursor_DeclStmt ? node->parent : node;
        if (i > 0 && layout_place(&reader->layout, whole).follows_directive) {
            if (is_within_for(node->parent)) {
                reader_forget_ranges(out, false);
            } else {
                reader_add_barrier(out, node, "a preprocessor directive comes before it");
            }
        }
        if (sequence->drops_temporaries && reader_is_substituted(reader, node)) {
            sequence->has_dropped = true;
            reader_forget_ranges(out, false);
        } else if (read_guard(reader, sequence, i, out)) {
            return;
        } else {
            bool ends_turn = sequence->ends_turn && i + 1 == sequence->count;
            size_t before = out->count;
            reader_statement(reader, node, ends_turn, out);
            if (ends_turn && ends_in_continue(node) && out->count > before) { // The jump must stay.
                out->items[before]->begin = out->items[before]->end = 0;
            }
        }
    }
}

void reader_body(struct c_reader *reader, const struct c_node *node, bool ends_turn,
                 struct ir_block *out)
{
    if (node->kind != CXCursor_CompoundStmt) {
        reader_statement(reader, node, ends_turn, out);
        return;
    }
    struct sequence sequence = {.ends_turn = ends_turn, .drops_temporaries = true};
    for (size_t i = 0; i < node->count; i++) {
        const struct c_node *child = node->children[i];
        bool is_list = child->kind == CXCursor_DeclStmt;
        for (size_t j = 0; j < (is_list ? child->count : 1); j++) {
            *ARRAY_PUSH(sequence.nodes, sequence.count) = is_list ? child->children[j] : child;
        }
    }
    struct ir_block block = {0};
    read_sequence(reader, &sequence, 0, &block);
    if (sequence.has_dropped && has_opaque(&block)) { // That may use the temporaries.
        ir_block_clear(&block);
        sequence.drops_temporaries = false;
        read_sequence(reader, &sequence, 0, &block);
    }
    reader_move(out, &block);
    free(sequence.nodes);
}
