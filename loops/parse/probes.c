#include "loops/parse/probes.h"

#include "base/text_file.h"
#include "loops/parse/compose.h"

// Anything else could upset the parsing of what follows.
static bool is_self_contained(const struct c_unit *unit, const char *name)
{
    CXCursor macro = c_unit_macro(unit, name);
    if (clang_Cursor_isNull(macro)) {
        return true;
    }
    struct strings words = c_unit_tokens_deep(unit, macro);
    int depth = 0;
    bool is = !clang_Cursor_isMacroFunctionLike(macro) && words.count > 1;
    for (size_t i = 0; i < words.count; i++) {
        depth += (strchr("([", *words.items[i]) != NULL) - (strchr(")]", *words.items[i]) != NULL);
        is &= !strchr("{};", *words.items[i]) && strcmp(words.items[i], "_Pragma") != 0;
    }
    strings_clear(&words);
    return is && depth == 0;
}

char *probes_insert(const struct c_unit *unit, size_t offset, const struct strings *names)
{
    const char *start = unit->source.data;
    const char *at = start + offset;
    struct text text = {0};
    text_file_skip_mark(&start, &(struct error){0});
    text_format(&text, "%.*s\n", (int)(at - start), start);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (is_self_contained(unit, name)) {
            text_format(&text, "static const __typeof__(%s) tune_value_%zu = (%s);\n", name, i,
                        name);
            text_format(&text, "typedef __typeof__(%s) tune_type_%zu;\n", name, i);
            text_format(&text, "typedef char tune_is_type_%zu[sizeof((%s *)0)];\n", i, name);
        }
    }
    text_add(&text, at);
    return text_take(&text);
}

static CXCursor find(const struct c_unit *probed, const char *stem, size_t index)
{
    char *name = xformat("tune_%s_%zu", stem, index);
    CXCursor found = clang_getNullCursor();
    for (size_t i = probed ? probed->top_count : 0; i-- > 0 && clang_Cursor_isNull(found);) {
        CXCursor cursor = probed->top[i];
        if ((cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_TypedefDecl) &&
            !clang_isInvalidDeclaration(cursor) && c_is_named(cursor, name)) {
            found = cursor;
        }
    }
    free(name);
    return found;
}

struct ir_expr *probes_value(const struct c_unit *probed, size_t index)
{
    CXCursor probe = find(probed, "value", index);
    return clang_Cursor_isNull(probe) ? NULL : compose_evaluated(probe);
}

char *probes_type(const struct c_unit *probed, size_t index)
{
    CXCursor probe = find(probed, "type", index);
    CXType size = clang_getTypedefDeclUnderlyingType(find(probed, "is_type", index));
    if (clang_Cursor_isNull(probe) || size.kind != CXType_ConstantArray) {
        return NULL;
    }
    CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(probe));
    char *spelling = c_string(clang_getTypeSpelling(type));
    if (strstr(spelling, "(unnamed") || strstr(spelling, "(anonymous")) {
        xstrset(&spelling, NULL);
    }
    return spelling;
}
