#include "loops/parse/assumptions.h"

#include "loops/parse/probes.h"

static bool is_file_constant(const struct c_node *node)
{
    CXCursor named = clang_getCursorReferenced(node->cursor);
    CXCursor scope = clang_getCursorSemanticParent(named);
    scope = scope.kind == CXCursor_EnumDecl ? clang_getCursorSemanticParent(scope) : scope;
    return (node->kind == CXCursor_TypeRef || node->kind == CXCursor_DeclRefExpr) &&
           (named.kind == CXCursor_TypedefDecl || named.kind == CXCursor_EnumConstantDecl) &&
           scope.kind == CXCursor_TranslationUnit && !c_is_system(named);
}

// A `const int` is no constant to the compiler, so the macros in its declaration stand for it.
static void add_macros(const struct c_unit *unit, CXCursor cursor, struct strings *names)
{
    struct strings words = c_unit_tokens_deep(unit, cursor);
    for (size_t i = 0; i < words.count; i++) {
        CXCursor macro = c_unit_macro(unit, words.items[i]);
        if (!clang_Cursor_isNull(macro) && !c_is_system(macro) && words.items[i][0] != '_') {
            strings_add_unique(names, words.items[i]);
        }
    }
    strings_clear(&words);
}

struct strings assumptions_names(const struct c_forest *forest, const struct c_node *root)
{
    struct strings names = {0};
    for (size_t i = 0; i < forest->node_count; i++) {
        const struct c_node *node = forest->nodes[i];
        if (is_file_constant(node)) {
            char *name = c_name(clang_getCursorReferenced(node->cursor));
            strings_add_unique(&names, name);
            free(name);
        } else if (!node->parent && !c_is_system(node->cursor)) {
            add_macros(forest->unit, node->cursor, &names);
        } else if (node->symbol && !node->symbol->declaration && node == node->symbol->uses[0]) {
            add_macros(forest->unit, node->symbol->cursor, &names);
        }
    }
    for (size_t i = 0; i < root->count; i++) { // A parameter hides its namesake.
        for (size_t j = 0; root->children[i]->symbol && j < names.count; j++) {
            if (strcmp(names.items[j], root->children[i]->symbol->name) == 0) {
                xstrset(&names.items[j], "void");
            }
        }
    }
    return names;
}

static void add_branch(const struct c_directive *directive, struct strings *out)
{
    const char *keyword = directive->words.items[0];
    const struct strings operands = {directive->words.items + 1, directive->words.count - 1};
    char *condition = strings_join(&operands, " ");
    char *text = xformat("\n#%s %s\n%d\n#else\n%d\n#endif\n",
                         keyword + (text_starts_with(keyword, "el") ? 2 : 0), condition,
                         !directive->is_skipped, directive->is_skipped);
    strings_add_unique(out, text);
    free(text);
    free(condition);
}

// An #if that guards only pragmas, or that the function's own #define may steer, is left out.
static void add_branches(const struct c_layout *layout, struct strings *out)
{
    for (size_t i = 0; i + 1 < layout->directive_count; i++) {
        const struct c_directive *directive = &layout->directives[i];
        const struct c_directive *next = directive + 1;
        if (directive->kind == DIRECTIVE_OTHER && directive->is_reached) {
            return;
        }
        bool is_tested = directive->kind == DIRECTIVE_IF
                             ? directive->is_reached
                             : directive->kind == DIRECTIVE_ELSE && !directive->is_skipped;
        bool guards_pragma = next->kind >= DIRECTIVE_HINT && next->kind <= DIRECTIVE_PRAGMA;
        bool is_about_compiler = false;
        for (size_t w = 0; w < directive->words.count; w++) {
            is_about_compiler |= directive->words.items[w][0] == '_';
        }
        if (is_tested && directive->words.count > 1 && !guards_pragma && !is_about_compiler) {
            add_branch(directive, out);
        }
    }
}

void assumptions_list(const struct c_reader *reader, const struct c_unit *probed,
                      const struct strings *names)
{
    struct strings *out = &reader->function->assumptions;
    for (size_t i = 0; i < names->count; i++) {
        char *type = strcmp(names->items[i], "void") ? probes_type(probed, i) : NULL;
        struct ir_expr *value = type ? NULL : probes_value(probed, i);
        if (type) {
            strings_format(out, "__builtin_types_compatible_p(%s, %s)", names->items[i], type);
        } else if (value && !strstr(value->text, "nan")) {
            strings_format(out, "(%s) == %s", names->items[i], value->text);
        }
        ir_expr_free(value);
        free(type);
    }
    add_branches(&reader->layout, out);
    if (reader->uses_plain_char) {
        CXCursor is_unsigned = c_unit_macro(reader->forest->unit, "__CHAR_UNSIGNED__");
        strings_add(out, clang_Cursor_isNull(is_unsigned) ? "(char)-1 < 0" : "(char)-1 > 0");
    }
}
