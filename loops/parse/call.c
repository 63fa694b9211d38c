// Calls of the C library's pure functions, and of functions that only compute a value.
#include "loops/parse/reader.h"

enum {
    MAX_INLINE_DEPTH = 8
};

static bool is_pure(const char *name)
{
    static const char integers[] = " abs labs llabs ";
    static const char reals[] = // Each also with an f.
        " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 "
        "expm1 fabs fdim floor fma fmax fmin fmod hypot ldexp llrint llround log log10 log1p log2 "
        "lrint lround nearbyint pow remainder rint round sin sinh sqrt tan tanh tgamma trunc ";
    int length = (int)strlen(name);
    char *word = xformat(" %s ", name);
    char *stem = xformat(" %.*s ", length - text_ends_with(name, "f"), name);
    bool found = strstr(integers, word) || strstr(reals, word) || strstr(reals, stem);
    free(word);
    free(stem);
    return found;
}

static struct ir_expr *read_library_call(struct c_reader *reader, const struct c_node *call,
                                         const char *name)
{
    struct ir_expr node = {
        .op = IR_CALL, .type = compose_type(c_type(call)), .text = xstrdup(name)};
    struct ir_expr *expr = xmemdup(&node, sizeof node);
    for (size_t i = 1; i < call->count; i++) {
        expr = compose_with(expr, reader_value(reader, call->children[i]));
    }
    return expr;
}

// Reads it only to learn that it has no effects, since nothing may use it.
static bool is_readable(struct c_reader *reader, const struct c_node *node)
{
    bool is_address = c_is_address(node);
    struct ir_expr *expr = is_address ? reader_address(reader, node) : reader_value(reader, node);
    bool ok = expr;
    ir_expr_free(expr);
    return ok;
}

// What is returned from `statement` on: declarations with values, `if`, and `return`.
static struct ir_expr *read_result(struct c_reader *reader, const struct c_node *statement)
{
    const struct c_node *block = statement->parent;
    bool has_next = block->kind == CXCursor_CompoundStmt && statement->place + 1 < block->count;
    const struct c_node *next = has_next ? block->children[statement->place + 1] : NULL;
    if (statement->kind == CXCursor_CompoundStmt && statement->count) {
        return read_result(reader, statement->children[0]);
    }
    if (statement->kind == CXCursor_ReturnStmt && statement->count) {
        return reader_value(reader, statement->children[0]);
    }
    if (statement->kind == CXCursor_IfStmt && (next || statement->count == 3)) {
        return compose_conditional(
            reader_value(reader, statement->children[0]),
            read_result(reader, statement->children[1]),
            read_result(reader, statement->count == 3 ? statement->children[2] : next));
    }
    if (statement->kind != CXCursor_DeclStmt || !next) {
        return NULL;
    }
    for (size_t i = 0; i < statement->count; i++) {
        const struct c_node *value;
        if (!flow_defined(statement->children[i], &value) || !is_readable(reader, value)) {
            return NULL;
        }
    }
    return read_result(reader, next);
}

static struct ir_expr *read_inlined(struct c_reader *reader, const struct c_node *call,
                                    const struct c_node *callee)
{
    size_t depth = 0;
    for (const struct c_frame *frame = reader->frame; frame; frame = frame->caller) {
        depth += frame->callee == callee ? MAX_INLINE_DEPTH : 1;
    }
    if (depth >= MAX_INLINE_DEPTH || callee == reader->root ||
        clang_getCursorType(callee->cursor).kind != CXType_FunctionProto ||
        clang_Cursor_getNumArguments(callee->cursor) != (int)call->count - 1) {
        return NULL;
    }
    for (size_t i = 1; i < call->count; i++) {
        if (!is_readable(reader, call->children[i])) {
            return NULL;
        }
    }
    struct c_frame frame = {call, callee, reader->frame, false};
    reader->frame = &frame;
    struct ir_expr *result = read_result(reader, c_last_child(callee));
    reader->frame = frame.caller;
    return result;
}

struct ir_expr *reader_call(struct c_reader *reader, const struct c_node *call)
{
    CXCursor function = clang_getCursorReferenced(call->cursor);
    if (function.kind != CXCursor_FunctionDecl) {
        return reader_refuse(reader, "it calls a function through a pointer");
    }
    char *name = c_name(function);
    const char *plain = text_starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
    const struct c_node *callee = c_forest_callee(reader->forest, call);
    bool is_number = compose_type(c_type(call)).kind != IR_OTHER;
    struct ir_expr *expr = NULL;
    if (is_number && is_pure(plain) && (!callee || c_is_system(callee->cursor))) {
        expr = read_library_call(reader, call, plain);
    } else if (strcmp(name, "__builtin_expect") == 0 && is_readable(reader, call->children[2])) {
        expr = reader_value(reader, call->children[1]);
    } else {
        if (is_number && callee) {
            expr = read_inlined(reader, call, callee);
        } else if (text_starts_with(name, "__builtin_inf") ||
                   text_starts_with(name, "__builtin_huge_val") ||
                   text_starts_with(name, "__builtin_nan")) {
            expr = compose_evaluated(call->cursor);
        }
        if (!expr) {
            reader_refuse(reader, "it calls %s(), whose effects are unknown", name);
        }
    }
    free(name);
    return expr;
}
