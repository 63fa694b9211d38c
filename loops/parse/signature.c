#include "loops/parse/signature.h"

#include "base/json_writer.h"
#include "loops/parse/compose.h"
#include "loops/parse/tree.h"

static char *record_name(CXType type)
{
    char *spelling = c_string(clang_getTypeSpelling(type));
    bool is_complex = text_ends_with(spelling, "std::complex<float>") ||
                      text_ends_with(spelling, "std::complex<double>");
    free(spelling);
    return is_complex ? xformat("complex%lld", 8 * clang_Type_getSizeOf(type)) : NULL;
}

char *type_spec_name(CXType type)
{
    type = clang_getCanonicalType(type);
    struct ir_type number = compose_type(type);
    if (number.kind == IR_REAL) {
        return xstrdup(ir_type_name(number));
    }
    if (ir_is_integer(number)) {
        return xformat("%sint%u", number.kind == IR_UNSIGNED ? "u" : "", 8 * number.bytes);
    }
    struct ir_type part = compose_type(clang_getElementType(type));
    switch (type.kind) {
    case CXType_Bool:
        return xstrdup("bool");
    case CXType_Half:
    case CXType_Float16:
        return xstrdup("half");
    case CXType_BFloat16:
        return xstrdup("bfloat16");
    case CXType_Complex:
        return part.kind == IR_REAL ? xformat("complex%u", 16 * part.bytes) : NULL;
    case CXType_Record:
        return record_name(type);
    case CXType_Vector:
    case CXType_ExtVector: {
        char *lane = type_spec_name(clang_getElementType(type));
        char *name = lane ? xformat("%sx%lld", lane, clang_getNumElements(type)) : NULL;
        free(lane);
        return name;
    }
    default:
        return NULL;
    }
}

CXType type_item(CXType type)
{
    type = clang_getCanonicalType(type);
    if (!c_is_array(type) && c_element(type).kind != CXType_Invalid) {
        type = c_element(type);
    }
    while (c_is_array(type)) {
        type = c_element(type);
    }
    return type;
}

// Only what is sure is written: clang takes a type that it does not know for an int.
static void put_type(struct text *out, CXType type, bool is_valid)
{
    type = clang_getCanonicalType(type);
    bool is_pointer = type.kind == CXType_Pointer || c_is_array(type);
    bool is_reference = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
    CXType item = type_item(type);
    if (is_pointer || (is_valid && !is_reference)) {
        json_put_bool(out, "pointer", is_pointer);
    }
    if (is_valid && item.kind != CXType_Void) {
        json_put_owned(out, "type", type_spec_name(item));
        json_put_integer(out, "bytes", compose_type(item).bytes);
    }
}

static void put_parameter(struct text *out, CXCursor parameter)
{
    json_open(out, NULL, '{');
    json_put_owned(out, "text", c_string(clang_getCursorPrettyPrinted(parameter, NULL)));
    put_type(out, clang_getCursorType(parameter), !clang_isInvalidDeclaration(parameter));
    json_close(out, '}');
}

static void put_function(struct text *out, CXCursor function)
{
    CXType result = clang_getCanonicalType(clang_getCursorResultType(function));
    bool is_valid = !clang_isInvalidDeclaration(function);
    json_open(out, NULL, '{');

    json_open(out, "result", '{');
    json_put_owned(out, "text", c_string(clang_getTypeSpelling(result)));
    put_type(out, result, is_valid);
    json_close(out, '}');
    json_open(out, "parameters", '[');
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        put_parameter(out, clang_Cursor_getArgument(function, i));
    }
    json_close(out, ']');
    json_close(out, '}');
}

char *signatures_json(const struct c_unit *unit, const char *name)
{
    struct text out = {0};
    bool is_open = false;
    json_open(&out, NULL, '[');
    for (size_t i = 0; i < unit->top_count; i++) {
        CXCursor cursor = unit->top[i];
        bool is_function =
            cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod;
        if ((!is_function && cursor.kind != CXCursor_FunctionTemplate) ||
            !c_is_named(cursor, name) || c_is_system(cursor)) {
            continue;
        }
        CXType type = clang_getCursorType(cursor);
        is_open |= !is_function ||
                   clang_getCursorSemanticParent(cursor).kind == CXCursor_ClassTemplate ||
                   (type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type));
        for (int a = 0; is_function && a < clang_Cursor_getNumArguments(cursor); a++) {
            CXCursor parameter =
                clang_Cursor_getArgument(cursor, a); // Perhaps a macro for several.
            is_open |= (clang_isInvalidDeclaration(parameter) && c_is_named(parameter, "")) ||
                       (unit->is_c && clang_equalLocations(
                                          clang_getCursorLocation(parameter),
                                          clang_getRangeStart(clang_getCursorExtent(parameter))));
        }
        if (is_function && type.kind == CXType_FunctionProto) {
            put_function(&out, cursor);
        }
    }
    json_close(&out, ']');
    if (is_open) {
        text_clear(&out);
        text_add(&out, "[]");
    }
    return text_take(&out);
}
