#include "loops/codegen/expressions.h"

#include "loops/codegen/maths.h"
#include "loops/codegen/registers.h"
#include "loops/codegen/vectors.h"

static const struct statement *statement_at(const struct evaluation *at)
{
    return at->scope->statements[at->statement];
}

static struct element *element_at(const struct evaluation *at, const struct ir_expr *expr)
{
    return element_of(at->scope, at->statement, statement_reference(statement_at(at), expr));
}

static const char *scalar_access(const struct evaluation *at, const struct ir_expr *expr)
{
    const struct loop *loop = statement_loop(statement_at(at), expr);
    if (!loop) {
        return element_scalar(at->scope, element_at(at, expr), at->point);
    }
    const struct linear value = scope_resolve(at->scope, at->statement, loop->value);
    return xformat("(%s)(%s)", ir_type_name(expr->type), scope_text(at->scope, value, at->point));
}

const char *scalar_text(const struct evaluation *at, const struct ir_expr *expr)
{
    if (expr->op == IR_CONSTANT || expr->op == IR_ACCESS) {
        return expr->op == IR_CONSTANT ? expr->text : scalar_access(at, expr);
    }
    struct strings operands = {0};
    const char *texts[3] = {"", "", ""};
    for (size_t i = 0; i < expr->operand_count && i < COUNT_OF(texts); i++) {
        texts[i] = scalar_text(at, expr->operands[i]);
        strings_add(&operands, code_bare(texts[i]));
    }
    switch (expr->op) {
    case IR_UNARY:
        return xformat("(%s%s)", expr->text, texts[0]);
    case IR_BINARY:
        return xformat("(%s %s %s)", texts[0], expr->text, texts[1]);
    case IR_CONDITIONAL:
        return xformat("(%s ? %s : %s)", texts[0], texts[1], texts[2]);
    case IR_CONVERT:
        return xformat("(%s)%s", ir_type_name(expr->type), texts[0]);
    default:
        return xformat("%s(%s)", expr->text, strings_join(&operands, ", "));
    }
}

// Whether its value differs between the lanes.
static bool varies(const struct evaluation *at, const struct ir_expr *expr)
{
    if (expr->op == IR_ACCESS) {
        const struct loop *loop = statement_loop(statement_at(at), expr);
        return loop ? scope_resolve(at->scope, at->statement, loop->value)
                              .of[at->scope->lockstep.lane_symbol] != 0
                    : element_is_vector(at->scope, element_at(at, expr));
    }
    bool found = false;
    for (size_t i = 0; !found && i < expr->operand_count; i++) {
        found = varies(at, expr->operands[i]);
    }
    return found;
}

static bool is_test(const struct ir_expr *expr)
{
    static const char *const tests[] = {"<", "<=", ">", ">=", "==", "!=", "&&", "||"};
    bool found = expr_is(expr, IR_UNARY, "!");
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        found = found || expr_is(expr, IR_BINARY, tests[i]);
    }
    return found;
}

// GNU C widens a scalar that meets a vector of its type.
static const char *operand_text(const struct evaluation *at, const struct ir_expr *expr)
{
    return varies(at, expr) ? vector_text(at, expr) : scalar_text(at, expr);
}

// All ones in the lanes in which `test` holds.
static const char *mask_text(const struct evaluation *at, const struct ir_expr *test,
                             struct ir_type mask)
{
    const struct code_scope *scope = at->scope;
    if (!varies(at, test)) {
        return vector_splat(
            scope, mask, xformat("(%s)(%s ? -1 : 0)", ir_type_name(mask), scalar_text(at, test)));
    }
    if (expr_is(test, IR_UNARY, "!")) {
        return xformat("(~%s)", mask_text(at, test->operands[0], mask));
    }
    if (expr_is(test, IR_BINARY, "&&") || expr_is(test, IR_BINARY, "||")) {
        const char *left = mask_text(at, test->operands[0], mask);
        return xformat("(%s %c %s)", left, *test->text, mask_text(at, test->operands[1], mask));
    }
    struct ir_type own = mask_type(is_test(test) ? test->operands[0]->type : test->type);
    const char *left = is_test(test) ? operand_text(at, test->operands[0]) : vector_text(at, test);
    const char *right = is_test(test) ? operand_text(at, test->operands[1]) : "0";
    return vector_convert(scope, own, mask,
                          xformat("(%s)(%s %s %s)", vector_type_in(scope, own), left,
                                  is_test(test) ? test->text : "!=", right));
}

const char *vector_select(const struct evaluation *at, const struct ir_expr *test,
                          struct ir_type type, const char *first, const char *second)
{
    return vector_blend(at->scope, type, mask_text(at, test, mask_type(type)), first, second);
}

static const char *lane_by_lane(const struct evaluation *at, const struct ir_expr *expr)
{
    struct strings lanes = {0};
    for (struct evaluation one = *at; ++one.point.lane < at->scope->lockstep.lanes;) {
        strings_add(&lanes, scalar_text(&one, expr));
    }
    return vector_of(at->scope, expr->type, &lanes);
}

static const char *vector_binary(const struct evaluation *at, const struct ir_expr *expr)
{
    const struct ir_expr *right = expr->operands[1];
    const char *left = operand_text(at, expr->operands[0]);
    if (!expr_is(expr, IR_BINARY, "<<") && !expr_is(expr, IR_BINARY, ">>")) {
        return xformat("(%s %s %s)", left, expr->text, operand_text(at, right));
    }
    const char *count =
        varies(at, right)
            ? vector_convert(at->scope, right->type, expr->type, vector_text(at, right))
            : xformat("(%s)%s", ir_type_name(expr->type), scalar_text(at, right));
    return xformat("(%s %s %s)", vector_text(at, expr->operands[0]), expr->text, count);
}

static const char *vector_function(const struct evaluation *at, const struct ir_expr *expr)
{
    struct strings arguments = {0};
    for (size_t i = 0; i < expr->operand_count; i++) {
        const struct ir_expr *operand = expr->operands[i];
        strings_add(&arguments,
                    vector_variable(at->scope, operand->type, vector_text(at, operand)));
    }
    return maths_call(at->scope, expr->type, expr->text, &arguments);
}

const char *vector_text(const struct evaluation *at, const struct ir_expr *expr)
{
    struct ir_expr *const *operands = expr->operands;
    if (!varies(at, expr)) {
        return vector_splat(at->scope, expr->type, scalar_text(at, expr));
    }
    if (is_test(expr)) {
        return xformat("(-%s)", mask_text(at, expr, expr->type));
    }
    switch (expr->op) {
    case IR_ACCESS:
        return statement_loop(statement_at(at), expr)
                   ? lane_by_lane(at, expr)
                   : element_vector(at->scope, element_at(at, expr), at->point);
    case IR_UNARY:
        return xformat("(%s%s)", expr->text, vector_text(at, operands[0]));
    case IR_BINARY:
        return vector_binary(at, expr);
    case IR_CONDITIONAL: {
        const char *first = vector_text(at, operands[1]);
        return vector_select(at, operands[0], expr->type, first, vector_text(at, operands[2]));
    }
    case IR_CONVERT:
        return vector_convert(at->scope, operands[0]->type, expr->type,
                              vector_text(at, operands[0]));
    default:
        return vector_function(at, expr);
    }
}

static unsigned widest(const struct statement *statement, const struct ir_expr *expr, size_t depth)
{
    unsigned bytes = expr_iterators(statement, expr) >> depth & 1 ? expr->type.bytes : 0;
    for (size_t i = 0; bytes && expr->op != IR_ACCESS && i < expr->operand_count; i++) {
        unsigned operand = widest(statement, expr->operands[i], depth);
        bytes = operand > bytes ? operand : bytes;
    }
    return bytes;
}

int statement_lanes(const struct generator *generator, const struct statement *statement,
                    size_t depth)
{
    unsigned bytes = widest(statement, statement->value, depth);
    unsigned target = statement->references[0].array->type.bytes;
    return (int)(generator->vector_bytes / (bytes > target ? bytes : target));
}
