// `for` loops that count.
#include "loops/parse/reader.h"

static bool is_counter(const struct ir_expr *expr, const struct ir_variable *counter)
{
    while (expr->op == IR_CONVERT && ir_is_integer(expr->type) &&
           expr->type.bytes >= counter->type.bytes) {
        expr = expr->operands[0];
    }
    return expr->op == IR_ACCESS && expr->variable == counter;
}

static bool mentions(const struct ir_expr *expr, const struct ir_variable *variable)
{
    bool found = expr && expr->variable == variable;
    for (size_t i = 0; expr && !found && i < expr->operand_count; i++) {
        found = mentions(expr->operands[i], variable);
    }
    return found;
}

// Of `i = i + 2`. 0 for anything else.
static int64_t step_of(const struct ir_statement *assignment)
{
    const struct ir_variable *counter = assignment->target->variable;
    const struct ir_expr *sum = assignment->value;
    sum = sum->op == IR_CONVERT ? sum->operands[0] : sum;
    if (counter->rank || sum->op != IR_BINARY || !ir_is_integer(sum->type)) {
        return 0;
    }
    int sign = (strcmp(sum->text, "+") == 0) - (strcmp(sum->text, "-") == 0);
    bool is_first = is_counter(sum->operands[0], counter);
    const struct ir_expr *step = sum->operands[is_first];
    bool is_step = step->op == IR_CONSTANT && step->integer > INT32_MIN &&
                   step->integer < INT32_MAX &&
                   (is_first || (sign > 0 && is_counter(sum->operands[1], counter)));
    return is_step ? sign * step->integer : 0;
}

// Makes `i != n` into `i < n`, and refuses what ends only when the counter wraps around.
static bool settle_condition(struct c_reader *reader, struct ir_expr *condition,
                             const struct ir_statement *loop)
{
    if (condition->op != IR_BINARY) {
        return true;
    }
    if (strcmp(condition->text, "&&") == 0) {
        return settle_condition(reader, condition->operands[0], loop) &&
               settle_condition(reader, condition->operands[1], loop);
    }
    bool is_left = is_counter(condition->operands[0], loop->variable);
    if (!is_left && !is_counter(condition->operands[1], loop->variable)) {
        return true;
    }
    const struct ir_expr *bound = condition->operands[is_left];
    const char *towards = is_left == (loop->step > 0) ? "<" : ">";
    bool is_unsigned = bound->type.kind == IR_UNSIGNED;
    bool is_top = bound->op == IR_CONSTANT && (bound->integer < 0 || bound->integer >= UINT32_MAX);
    if (strcmp(condition->text, "!=") == 0 && !(is_unsigned && is_top) &&
        (loop->step == 1 || loop->step == -1) && condition == loop->condition) {
        xstrset(&condition->text, towards);
    }
    return condition->text[0] == *towards ||
           reader_refuse(reader, "its condition is no bound in the direction in which %s moves",
                         loop->variable->name);
}

// Takes the last statement of `block` that sets `variable` out of it, and gives its value.
static struct ir_expr *take_value(struct ir_block *block, const struct ir_variable *variable)
{
    for (size_t i = block->count; i-- > 0;) {
        struct ir_statement *statement = block->items[i];
        if ((statement->target ? statement->target->variable : statement->variable) == variable) {
            struct ir_expr *value = statement->value;
            ir_expr_free(statement->target);
            free(statement);
            ARRAY_REMOVE(block->items, block->count, i);
            return value;
        }
    }
    return NULL;
}

// The other parts of a header run in another order, so they and the counter's must be unrelated.
static bool is_unrelated(const struct ir_block *others, const struct ir_statement *loop)
{
    for (size_t i = 0; i < others->count; i++) {
        const struct ir_statement *other = others->items[i];
        const struct ir_variable *set = other->target ? other->target->variable : other->variable;
        if (set->rank || set == loop->variable || mentions(other->value, loop->variable) ||
            mentions(loop->value, set)) {
            return false;
        }
    }
    return true;
}

static bool read_start(struct c_reader *reader, const struct c_node *node, struct ir_block *out)
{
    if (node->kind != CXCursor_DeclStmt) {
        return reader_effect(reader, node, out);
    }
    for (size_t i = 0; i < node->count; i++) {
        if (!reader_declaration(reader, node->children[i], out)) {
            return false;
        }
    }
    return true;
}

static bool check_counter(struct c_reader *reader, const struct c_node *node,
                          const struct ir_variable *counter)
{
    const struct c_symbol *symbol = reader->symbols[counter->index];
    const struct c_node *body = c_last_child(node);
    const char *fault = NULL;
    if (!ir_is_integer(counter->type) || counter->type.bytes < 4) {
        fault = "is narrower than an int, or no integer";
    } else if (!flow_is_private(symbol)) {
        fault = "is not a local variable that only this function can reach";
    } else if (flow_is_written(symbol, body->number, body->last)) {
        fault = "is changed in its body";
    } else if (flow_is_read_after(reader->forest, symbol, node)) {
        fault = "is read after it";
    }
    return !fault || reader_refuse(reader, "its counter %s %s", counter->name, fault);
}

// `for (size_t i = n; i-- > 0;)` runs from n - 1 while i, as a signed number, is at least 0.
static bool read_countdown(struct c_reader *reader, const struct c_node *node,
                           struct ir_statement *loop, struct ir_block *starts)
{
    const struct c_node *test = c_bare(node->children[node->count == 3]);
    struct ir_expr *bound =
        c_is_operator(test, 2, ">") ? reader_value(reader, test->children[1]) : NULL;
    bool is_zero =
        bound && bound->op == IR_CONSTANT && ir_is_integer(bound->type) && !bound->integer;
    ir_expr_free(bound);
    const struct c_node *step = is_zero ? c_bare(test->children[0]) : NULL;
    const struct c_node *start = node->children[0];
    const struct c_symbol *symbol = step && c_is_operator(step, 1, "--") && step->is_postfix
                                        ? c_bare(step->children[0])->symbol
                                        : NULL;
    if (!symbol || start->kind != CXCursor_DeclStmt || start->count != 1 ||
        start->children[0]->symbol != symbol ||
        !layout_ends_header(&reader->layout, node->children[1])) {
        return reader_refuse(reader, "its header lacks a start, a condition or a step");
    }
    if (!read_start(reader, start, starts)) {
        return false;
    }
    struct ir_variable *counter = reader_variable(reader, symbol);
    loop->variable = counter;
    loop->step = -1;
    loop->value =
        compose_binary("-", take_value(starts, counter), compose_integer(counter->type, 1));
    loop->condition = compose_binary(
        ">=",
        compose_convert((struct ir_type){IR_SIGNED, counter->type.bytes}, compose_access(counter)),
        compose_integer(IR_INT, 0));
    bool is_wide = counter->type.kind == IR_SIGNED || counter->type.bytes == 8;
    return ((loop->value && is_wide) ||
            reader_refuse(reader, "its counter %s wraps around", counter->name)) &&
           check_counter(reader, node, counter);
}

// Leaves in `starts` and `steps` what the header does besides counting.
static bool read_header(struct c_reader *reader, const struct c_node *node,
                        struct ir_statement *loop, struct ir_block *starts, struct ir_block *steps)
{
    if (node->count != 4) {
        return read_countdown(reader, node, loop, starts);
    }
    if (!read_start(reader, node->children[0], starts) ||
        !reader_effect(reader, node->children[2], steps) ||
        !(loop->condition = reader_value(reader, node->children[1]))) {
        return false;
    }
    for (size_t i = 0; i < steps->count && !loop->step; i++) {
        loop->variable = steps->items[i]->target->variable;
        loop->step = mentions(loop->condition, loop->variable) ? step_of(steps->items[i]) : 0;
    }
    if (!loop->step) {
        return reader_refuse(reader, "it has no counter that moves by a constant step");
    }
    ir_expr_free(take_value(steps, loop->variable));
    loop->value = take_value(starts, loop->variable);
    if (!loop->value) {
        return reader_refuse(reader, "its header gives %s no first value", loop->variable->name);
    }
    if (!is_unrelated(starts, loop) || !is_unrelated(steps, loop)) {
        return reader_refuse(reader, "the parts of its header depend on each other");
    }
    return check_counter(reader, node, loop->variable) &&
           settle_condition(reader, loop->condition, loop);
}

bool reader_loop(struct c_reader *reader, const struct c_node *node, struct ir_block *out)
{
    const struct c_node *jump = flow_jump(reader->forest, node);
    if (jump) {
        return reader_refuse(reader, "a jump enters or leaves it on line %u", c_line(jump->cursor));
    }
    struct ir_block own = {0};
    struct ir_block steps = {0};
    struct ir_statement *loop = reader_add(&own, IR_FOR, node);
    bool ok = read_header(reader, node, loop, out, &steps);
    if (ok) {
        bool outer_had_one = reader->has_stray_continue;
        reader->has_stray_continue = false;
        reader_body(reader, c_last_child(node), true, &loop->body);
        reader_move(&loop->body, &steps);
        ok = !reader->has_stray_continue ||
             reader_refuse(reader, "it has a continue that is not simply under an if");
        reader->has_stray_continue = outer_had_one;
    }
    reader_move(out, &own);
    ir_block_clear(&steps);
    return ok;
}
