#include "loops/parse/function.h"

#include "loops/parse/assumptions.h"
#include "loops/parse/operators.h"
#include "loops/parse/probes.h"

static struct ir_function *read_tree(const struct c_forest *forest, const struct c_node *root,
                                     const struct c_unit *second, const struct strings *probed)
{
    struct c_reader reader;
    reader_open(&reader, forest, root, false);
    struct ir_function *function = reader.function;
    function->name = c_name(root->cursor);
    function->source = xstrdup(forest->unit->source.data);
    function->begin = c_begin(root->cursor);
    layout_open(&reader.layout, forest->unit, root->cursor);
    reader_body(&reader, c_last_child(root), false, &function->body);

    // `restrict` allows an overlap with a pointer that was made from this one.
    for (size_t i = 0; reader.uses_moved_pointer && i < function->variable_count; i++) {
        function->variables[i]->is_restrict &= !flow_address_escapes(reader.symbols[i]);
    }
    assumptions_list(&reader, second, probed);
    reader_close(&reader);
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
    struct strings probed = assumptions_names(&forest, root);
    char *source = probes_insert(unit, c_begin(definition), &probed);
    struct c_unit *second = c_forest_find_operators(&forest, source);
    struct ir_function *function = read_tree(&forest, root, second, &probed);
    strings_clear(&probed);
    free(source);
    clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), reserve, &function->reserved);
    c_unit_close(second);
    c_forest_clear(&forest);
    return function;
}
