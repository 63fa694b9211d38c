#include "loops/parse/compose.h"

#include <math.h>
#include <stdio.h>

struct ir_type compose_type(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Enum) {
        return compose_type(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    }
    long long bytes = type.kind == CXType_Invalid ? 0 : clang_Type_getSizeOf(type);
    struct ir_type result = {IR_OTHER, bytes > 0 && bytes < INT32_MAX ? (unsigned)bytes : 0};
    if (type.kind >= CXType_Char_U && type.kind <= CXType_ULongLong) {
        result.kind = IR_UNSIGNED;
    } else if (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong) {
        result.kind = IR_SIGNED;
    } else if (type.kind == CXType_Float || type.kind == CXType_Double) {
        result.kind = IR_REAL;
    }
    return result;
}

static struct ir_expr *new_expr(enum ir_operator op, struct ir_type type, const char *text)
{
    struct ir_expr expr = {.op = op, .type = type, .text = xstrdup(text)};
    return xmemdup(&expr, sizeof expr);
}

struct ir_expr *compose_integer(struct ir_type type, int64_t value)
{
    unsigned unused = 64 - 8 * type.bytes;
    uint64_t high = (uint64_t)value << unused;
    bool is_signed = type.kind == IR_SIGNED;
    long long integer = is_signed ? (int64_t)high >> unused : (int64_t)(high >> unused);
    const char *suffix = type.bytes == 8 ? "LL" : "";
    struct ir_expr *expr = new_expr(IR_CONSTANT, type, NULL);
    expr->integer = integer;
    if (type.bytes < 4) {
        expr->text = xformat("((%s)%lld)", ir_type_name(type), integer);
    } else if (!is_signed) {
        expr->text = xformat("%lluU%s", (unsigned long long)integer, suffix);
    } else if ((int64_t)high == INT64_MIN) {
        expr->text = xformat("(%lld%s - 1)", integer + 1, suffix);
    } else {
        expr->text = xformat(integer < 0 ? "(%lld%s)" : "%lld%s", integer, suffix);
    }
    return expr;
}

struct ir_expr *compose_real(struct ir_type type, double value)
{
    bool is_float = type.bytes == 4;
    const char *suffix = is_float ? "f" : "";
    struct ir_expr *expr = new_expr(IR_CONSTANT, type, NULL);
    value = is_float ? (float)value : value;
    if (!isfinite(value)) {
        expr->text = xformat("(%s__builtin_%s%s(%s))", signbit(value) ? "-" : "",
                             isnan(value) ? "nan" : "inf", suffix, isnan(value) ? "\"\"" : "");
        return expr;
    }
    char digits[32];
    for (int count = 6; count <= 17; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == value) {
            break;
        }
    }
    expr->text = xformat(signbit(value) ? "(%s%s%s)" : "%s%s%s", digits,
                         strpbrk(digits, ".e") ? "" : ".0", suffix);
    return expr;
}

struct ir_expr *compose_evaluated(CXCursor expression)
{
    struct ir_type type = compose_type(clang_getCursorType(expression));
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
    struct ir_expr *expr = NULL;
    if (kind == CXEval_Int && ir_is_integer(type)) {
        expr = compose_integer(type, clang_EvalResult_getAsLongLong(result));
    } else if (kind == CXEval_Float && type.kind == IR_REAL) {
        expr = compose_real(type, clang_EvalResult_getAsDouble(result));
    }
    clang_EvalResult_dispose(result);
    return expr;
}

struct ir_expr *compose_access(const struct ir_variable *variable)
{
    struct ir_expr *expr = new_expr(IR_ACCESS, variable->type, NULL);
    expr->variable = variable;
    return expr;
}

struct ir_expr *compose_with(struct ir_expr *expr, struct ir_expr *operand)
{
    if (!expr || !operand) {
        ir_expr_free(expr);
        ir_expr_free(operand);
        return NULL;
    }
    *ARRAY_PUSH(expr->operands, expr->operand_count) = operand;
    return expr;
}

static bool is_known(const struct ir_expr *expr)
{
    return expr->op == IR_CONSTANT && ir_is_integer(expr->type);
}

static struct ir_expr *replace(struct ir_expr *old, struct ir_expr *with)
{
    ir_expr_free(old);
    return with;
}

struct ir_expr *compose_convert(struct ir_type type, struct ir_expr *operand)
{
    if (!operand || ir_same_type(type, operand->type)) {
        return operand;
    }
    if (is_known(operand) && ir_is_integer(type)) {
        return replace(operand, compose_integer(type, operand->integer));
    }
    if (is_known(operand) && operand->integer >= INT32_MIN && operand->integer <= INT32_MAX &&
        (operand->integer >= 0 || operand->type.kind == IR_SIGNED)) {
        return replace(operand, compose_real(type, (double)operand->integer));
    }
    return compose_with(new_expr(IR_CONVERT, type, NULL), operand);
}

static struct ir_type promoted(struct ir_type type)
{
    return type.bytes < 4 ? IR_INT : type;
}

static struct ir_type common_type(struct ir_type a, struct ir_type b)
{
    a = promoted(a);
    b = promoted(b);
    if ((a.kind == IR_REAL) != (b.kind == IR_REAL)) {
        return a.kind == IR_REAL ? a : b;
    }
    return a.bytes > b.bytes || (a.bytes == b.bytes && a.kind == IR_UNSIGNED) ? a : b;
}

struct ir_expr *compose_unary(const char *op, struct ir_expr *operand)
{
    if (!operand) {
        return NULL;
    }
    struct ir_type type = *op == '!' ? IR_INT : promoted(operand->type);
    operand = *op == '!' ? operand : compose_convert(type, operand);
    if (*op == '+') {
        return operand;
    }
    if (is_known(operand)) {
        uint64_t value = operand->integer;
        value = *op == '!' ? !value : *op == '~' ? ~value : -value;
        return replace(operand, compose_integer(type, (int64_t)value));
    }
    return compose_with(new_expr(IR_UNARY, type, op), operand);
}

static bool is_one_of(const char *op, const char *list)
{
    char padded[8];
    snprintf(padded, sizeof padded, " %s ", op);
    return strstr(list, padded);
}

// False where C gives no value, and for unsigned values that look negative.
static bool fold(const char *op, struct ir_type type, int64_t a, int64_t b, int64_t *out)
{
    bool divides = b != 0 && b != -1;
    bool shifts = b >= 0 && b < 8 * (int64_t)type.bytes;
    const struct {
        const char *op;
        bool is_defined;
        uint64_t value;
    } results[] = {
        {"+", true, (uint64_t)a + b},
        {"-", true, (uint64_t)a - b},
        {"*", true, (uint64_t)a * b},
        {"/", divides, divides ? a / b : 0},
        {"%", divides, divides ? a % b : 0},
        {"<<", shifts, shifts ? (uint64_t)a << b : 0},
        {">>", shifts, shifts ? a >> b : 0},
        {"&", true, a & b},
        {"|", true, a | b},
        {"^", true, a ^ b},
        {"&&", true, a && b},
        {"||", true, a || b},
        {"<", true, a < b},
        {">", true, a > b},
        {"<=", true, a <= b},
        {">=", true, a >= b},
        {"==", true, a == b},
        {"!=", true, a != b},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        if (strcmp(results[i].op, op) == 0) {
            *out = (int64_t)results[i].value;
            return results[i].is_defined && (type.kind == IR_SIGNED || (a >= 0 && b >= 0));
        }
    }
    return false;
}

struct ir_expr *compose_binary(const char *op, struct ir_expr *left, struct ir_expr *right)
{
    if (!left || !right) {
        return compose_with(left, right);
    }
    struct ir_type type = common_type(left->type, right->type);
    if (is_one_of(op, " << >> ")) {
        type = promoted(left->type);
        left = compose_convert(type, left);
        right = compose_convert(promoted(right->type), right);
    } else if (!is_one_of(op, " && || ")) {
        left = compose_convert(type, left);
        right = compose_convert(type, right);
    }
    struct ir_type result = is_one_of(op, " < > <= >= == != && || ") ? IR_INT : type;
    int64_t value;
    if (is_known(left) && is_known(right) &&
        fold(op, type, left->integer, right->integer, &value)) {
        ir_expr_free(right);
        return replace(left, compose_integer(result, value));
    }
    return compose_with(compose_with(new_expr(IR_BINARY, result, op), left), right);
}

struct ir_expr *compose_conditional(struct ir_expr *condition, struct ir_expr *then,
                                    struct ir_expr *otherwise)
{
    if (!condition || !then || !otherwise) {
        return compose_with(compose_with(condition, then), otherwise);
    }
    struct ir_type type = common_type(then->type, otherwise->type);
    if (is_known(condition)) {
        struct ir_expr *taken = condition->integer ? then : otherwise;
        ir_expr_free(condition->integer ? otherwise : then);
        return replace(condition, compose_convert(type, taken));
    }
    struct ir_expr *expr = compose_with(new_expr(IR_CONDITIONAL, type, NULL), condition);
    expr = compose_with(expr, compose_convert(type, then));
    return compose_with(expr, compose_convert(type, otherwise));
}
