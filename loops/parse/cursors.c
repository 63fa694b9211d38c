// The names, places and tokens of libclang's cursors.
#include "loops/parse/unit.h"

char *c_string(CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = xformat("%s", text ? text : "");
    clang_disposeString(string);
    return copy;
}

char *c_name(CXCursor cursor)
{
    return c_string(clang_getCursorSpelling(cursor));
}

bool c_is_named(CXCursor cursor, const char *name)
{
    char *own = c_name(cursor);
    bool is_same = strcmp(own, name) == 0;
    free(own);
    return is_same;
}

bool c_is_system(CXCursor cursor)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

size_t c_offset(CXSourceLocation location)
{
    unsigned offset;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

size_t c_begin(CXCursor cursor)
{
    return c_offset(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

size_t c_end(CXCursor cursor)
{
    return c_offset(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

unsigned c_line(CXCursor cursor)
{
    unsigned line;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), NULL, &line, NULL, NULL);
    return line;
}

CXFile c_file(CXSourceLocation location)
{
    CXFile file;
    clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
    return file;
}

bool c_unit_holds(const struct c_unit *unit, CXCursor cursor)
{
    return clang_File_isEqual(c_file(clang_getCursorLocation(cursor)), unit->file);
}

struct strings c_unit_tokens(const struct c_unit *unit, CXCursor cursor)
{
    CXFile file = c_file(clang_getCursorLocation(cursor));
    CXSourceRange range = clang_getCursorExtent(cursor);
    if (file) {
        range = clang_getRange(clang_getLocationForOffset(unit->parsed, file, c_begin(cursor)),
                               clang_getLocationForOffset(unit->parsed, file, c_end(cursor)));
    }
    CXToken *tokens;
    unsigned count;
    struct strings spellings = {0};
    unsigned condition_line = 0;
    clang_tokenize(unit->parsed, range, &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        char *word = c_string(clang_getTokenSpelling(unit->parsed, tokens[i]));
        unsigned line;
        clang_getExpansionLocation(clang_getTokenLocation(unit->parsed, tokens[i]), NULL, &line,
                                   NULL, NULL);
        if (spellings.count && strcmp(spellings.items[spellings.count - 1], "#") == 0 &&
            (text_starts_with(word, "if") || text_starts_with(word, "elif")) &&
            cursor.kind != CXCursor_MacroDefinition) {
            condition_line = line;
        }
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment && (!line || line != condition_line)) {
            strings_add(&spellings, word);
        }
        free(word);
    }
    clang_disposeTokens(unit->parsed, tokens, count);
    return spellings;
}

struct strings c_unit_tokens_deep(const struct c_unit *unit, CXCursor cursor)
{
    struct strings words = c_unit_tokens(unit, cursor);
    struct map seen = {0};
    for (size_t i = 0; i < words.count; i++) {
        CXCursor macro = c_unit_macro(unit, words.items[i]);
        bool is_new;
        map_put(&seen, words.items[i], strlen(words.items[i]), &is_new);
        if (is_new && !clang_Cursor_isNull(macro)) {
            struct strings more = c_unit_tokens(unit, macro);
            strings_add_all(&words, &more);
            strings_clear(&more);
        }
    }
    map_clear(&seen, NULL);
    return words;
}
