#include "loops/parse/function.h"

#include "loops/parse/operators.h"
#include "loops/parse/reader.h"

struct ir_function *function_of_tree(const struct c_forest *forest, const struct c_node *root,
                                     bool substitutes_all)
{
    struct ir_function *function = xcalloc(1, sizeof *function);
    struct c_reader reader = {
        .forest = forest, .root = root, .function = function, .substitutes_all = substitutes_all};
    function->name = c_name(root->cursor);
    function->source = xstrdup(forest->unit->source.data);
    function->begin = c_begin(root->cursor);
    layout_open(&reader.layout, forest->unit, root->cursor);
    for (size_t i = 0; i < root->count; i++) {
        if (root->children[i]->kind == CXCursor_ParmDecl) {
            reader_variable(&reader, root->children[i]->symbol);
        }
    }
    reader_body(&reader, c_last_child(root), false, &function->body);

    // `restrict` allows an overlap with a pointer that was made from this one.
    for (size_t i = 0; reader.uses_moved_pointer && i < function->variable_count; i++) {
        function->variables[i]->is_restrict &= !flow_address_escapes(reader.symbols[i]);
    }
    if (reader.uses_plain_char) {
        bool is_unsigned = !clang_Cursor_isNull(c_unit_macro(forest->unit, "__CHAR_UNSIGNED__"));
        strings_add(&function->assumptions, is_unsigned ? "(char)-1 > 0" : "(char)-1 < 0");
    }
    layout_clear(&reader.layout);
    free(reader.symbols);
    free(reader.reason);
    return function;
}

static enum CXChildVisitResult reserve(CXCursor cursor, CXCursor parent, CXClientData names)
{
    (void)parent;
    if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_MacroDefinition) {
        char *name = c_name(cursor);
        if (name[0] != '_' && text_is_identifier(name)) {
            strings_add(names, name);
        }
        free(name);
    }
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static bool check(const struct c_unit *unit, CXCursor definition, const char *name,
                  struct error *err)
{
    if (!unit->is_c) {
        return error_input(err,
                           "%s: schedules are derived only from C, not from C++ or other "
                           "languages: move the loops to a .c file",
                           unit->path);
    }
    if (strlen(unit->source.data) != unit->source.length) {
        return error_input(err, "%s: it holds a NUL byte, so it is not text", unit->path);
    }
    if (!c_unit_check(unit, definition, err)) {
        return false;
    }
    if (clang_Cursor_isNull(definition)) {
        return error_input(err, "%s does not define %s()", unit->path, name);
    }
    return c_unit_holds(unit, definition) ||
           error_input(err,
                       "%s() is defined in a file that %s includes: list that file as the "
                       "source",
                       name, unit->path);
}

struct ir_function *function_read(const struct c_unit *unit, const char *name, struct error *err)
{
    CXCursor definition = c_unit_definition(unit, name);
    if (!check(unit, definition, name, err)) {
        return NULL;
    }
    struct c_forest forest = {.unit = unit};
    const struct c_node *root = c_forest_add(&forest, definition);
    struct c_unit *second = c_forest_find_operators(&forest, unit->source.data);
    struct ir_function *function = function_of_tree(&forest, root, false);
    clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), reserve, &function->reserved);
    c_unit_close(second);
    c_forest_clear(&forest);
    return function;
}
