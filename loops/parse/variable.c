#include "loops/parse/reader.h"

static bool is_restrict(CXType type)
{
    if (!c_is_array(type)) {
        return clang_isRestrictQualifiedType(type);
    }
    char *spelling = c_string(clang_getTypeSpelling(type)); // "float[restrict 8][8]"
    spelling[strcspn(spelling, "]")] = '\0';
    const char *bracket = strchr(spelling, '[');
    bool found = bracket && (strstr(bracket, "restrict ") || text_ends_with(bracket, "restrict"));
    free(spelling);
    return found;
}

// It has the value that it had at the declaration wherever the array is in scope.
static bool is_fixed(const struct c_reader *reader, const struct ir_expr *expr,
                     const struct c_node *declaration)
{
    if (expr->op == IR_ACCESS &&
        (expr->operand_count || expr->variable->storage == IR_GLOBAL ||
         flow_is_written(reader->symbols[expr->variable->index], declaration->number, SIZE_MAX))) {
        return false;
    }
    for (size_t i = 0; i < expr->operand_count; i++) {
        if (!is_fixed(reader, expr->operands[i], declaration)) {
            return false;
        }
    }
    return true;
}

// A declaration's children end in its extents, innermost first, and then its initializer. Those
// that a typedef hides are not among them.
static struct ir_expr *variable_extent(struct c_reader *reader, const struct c_node *declaration,
                                       size_t dimension)
{
    if (!declaration) {
        return NULL;
    }
    size_t at = declaration->count - (c_initializer(declaration) != NULL);
    CXType type = clang_getCursorType(declaration->cursor);
    for (size_t d = 0; d <= dimension; d++, type = c_element(type)) {
        bool is_written = type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray;
        if (c_element(type).kind == CXType_Invalid || (is_written && at-- == 0)) {
            return NULL;
        }
    }
    struct ir_expr *extent = reader_value(reader, declaration->children[at]);
    if (extent && !is_fixed(reader, extent, declaration)) {
        ir_expr_free(extent);
        return NULL;
    }
    return extent;
}

static struct ir_variable *add_variable(struct c_reader *reader, const struct c_symbol *symbol)
{
    struct ir_function *function = reader->function;
    struct ir_variable *variable = xcalloc(1, sizeof *variable);
    size_t count = variable->index = function->variable_count;
    *ARRAY_PUSH(reader->symbols, count) = symbol;
    *ARRAY_PUSH(function->variables, function->variable_count) = variable;
    return variable;
}

static void describe(struct c_reader *reader, struct ir_variable *variable)
{
    const struct c_symbol *symbol = reader->symbols[variable->index];
    bool is_parameter = symbol->cursor.kind == CXCursor_ParmDecl;
    CXType type = clang_getCanonicalType(clang_getCursorType(symbol->cursor));
    variable->name = xstrdup(symbol->name);
    variable->is_pointer = type.kind == CXType_Pointer || (is_parameter && c_is_array(type));
    variable->is_restrict = is_parameter && is_restrict(type);
    variable->storage = is_parameter ? IR_PARAMETER : IR_LOCAL;
    if (!flow_is_private(symbol) && !(is_parameter && variable->is_pointer)) {
        variable->storage = IR_GLOBAL;
    }
    while (c_is_array(type) || (type.kind == CXType_Pointer && !variable->rank)) {
        struct ir_expr *extent = NULL;
        bool is_constant = type.kind == CXType_ConstantArray;
        if (type.kind == CXType_VariableArray || (is_constant && reader->substitutes_all)) {
            extent = variable_extent(reader, symbol->declaration, variable->rank);
        }
        if (is_constant && !extent) {
            long long size = clang_getArraySize(type);
            extent = compose_integer((struct ir_type){IR_SIGNED, size > INT32_MAX ? 8 : 4}, size);
        }
        *ARRAY_PUSH(variable->extents, variable->rank) = extent;
        type = c_element(type);
    }
    variable->type = compose_type(type);
    reader->uses_plain_char |= type.kind == CXType_Char_S || type.kind == CXType_Char_U;
}

struct ir_variable *reader_variable(struct c_reader *reader, const struct c_symbol *symbol)
{
    struct ir_function *function = reader->function;
    for (size_t i = 0; i < function->variable_count; i++) {
        if (reader->symbols[i] == symbol) {
            return function->variables[i];
        }
    }
    struct ir_variable *variable = add_variable(reader, symbol);
    describe(reader, variable);
    return variable;
}

void reader_open(struct c_reader *reader, const struct c_forest *forest, const struct c_node *root,
                 bool substitutes_all)
{
    *reader = (struct c_reader){.forest = forest,
                                .root = root,
                                .function = xcalloc(1, sizeof *reader->function),
                                .substitutes_all = substitutes_all};
    for (int pass = 0; pass < 2; pass++) { // The parameters come before what their extents name.
        for (size_t i = 0; i < root->count; i++) {
            if (root->children[i]->kind == CXCursor_ParmDecl && pass == 0) {
                add_variable(reader, root->children[i]->symbol);
            } else if (root->children[i]->kind == CXCursor_ParmDecl) {
                describe(reader, reader_variable(reader, root->children[i]->symbol));
            }
        }
    }
}

void reader_close(struct c_reader *reader)
{
    layout_clear(&reader->layout);
    free(reader->symbols);
    free(reader->reason);
}
