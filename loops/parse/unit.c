#include "loops/parse/unit.h"

#include "base/file.h"
#include "base/text_file.h"

enum {
    MAX_SOURCE_BYTES = 64 << 20
};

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

static enum CXChildVisitResult list_top(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct c_unit *unit = data;
    if (cursor.kind == CXCursor_MacroDefinition) {
        char *name = c_name(cursor);
        map_put(&unit->macros, name, strlen(name), NULL)->number = unit->top_count;
        free(name);
    }
    *ARRAY_PUSH(unit->top, unit->top_count) = cursor;
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                    cursor.kind == CXCursor_UnexposedDecl ||
                    (unit->skips_bodies &&
                     (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
                      cursor.kind == CXCursor_ClassTemplate));
    return is_scope && !c_is_system(cursor) ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static bool parse(struct c_unit *unit)
{
    struct CXUnsavedFile contents = {unit->path, unit->source.data, unit->source.length};
    unsigned options = unit->skips_bodies
                           ? CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing
                           : CXTranslationUnit_DetailedPreprocessingRecord;
    unit->index = unit->index ? unit->index : clang_createIndex(0, 0);
    if (clang_parseTranslationUnit2(unit->index, unit->path, (const char **)unit->flags.items,
                                    (int)unit->flags.count, &contents, 1, options,
                                    &unit->parsed) != CXError_Success) {
        return false;
    }
    unit->file = clang_getFile(unit->parsed, unit->path);
    clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), list_top, unit);
    return true;
}

static bool starts_with_any(const char *flag, const char *const *prefixes, bool *is_whole)
{
    for (; *prefixes; prefixes++) {
        if (text_starts_with(flag, *prefixes)) {
            *is_whole = strcmp(flag, *prefixes) == 0;
            return true;
        }
    }
    return false;
}

static void choose_flags(struct c_unit *unit, const struct strings *flags, bool with_processor)
{
    static const char *const with_value[] = {"-D",        "-U",       "-I",         "-isystem",
                                             "-iquote",   "-include", "-idirafter", "-imacros",
                                             "--sysroot", "-x",       NULL};
    static const char *const alone[] = {"-std=",         "-ansi",       "-funsigned-char",
                                        "-fsigned-char", "-ffast-math", "-pthread",
                                        "-cl-std=",      "--target=",   NULL};
    strings_clear(&unit->flags);
    strings_split(&unit->flags, "-Wno-everything -Wundef -ferror-limit=0", " ");
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        bool is_whole;
        if (starts_with_any(flag, with_value, &is_whole)) {
            strings_add(&unit->flags, flag);
            if (is_whole && i + 1 < flags->count) {
                strings_add(&unit->flags, flags->items[++i]);
            }
        } else if (starts_with_any(flag, alone, &is_whole) ||
                   (with_processor && text_starts_with(flag, "-m"))) {
            strings_add(&unit->flags, flag);
        } else if (strcmp(flag, "-fopenmp") == 0) { // Its directives would hide their loops.
            strings_add(&unit->flags, "-D_OPENMP=201511");
        }
    }
}

struct c_unit *c_unit_open(const char *path, const struct strings *flags, bool skips_bodies,
                           struct error *err)
{
    struct c_unit *unit = xcalloc(1, sizeof *unit);
    const char *extension = path_extension(path);
    unit->path = xstrdup(path);
    unit->skips_bodies = skips_bodies;
    unit->is_c = strcmp(extension, ".c") == 0 || strings_contain(flags, "-xc");
    text_add(&unit->source, "");
    bool ok = file_read(path, MAX_SOURCE_BYTES, &unit->source, err);
    const char *start = unit->source.data;
    ok = ok && (text_file_skip_mark(&start, err) || error_wrap(err, "%s", path));
    if (ok) {
        choose_flags(unit, flags, true);
    }
    if (ok && !parse(unit)) { // The processor may be newer than libclang.
        choose_flags(unit, flags, false);
        ok = parse(unit) || error_input(err, "%s: libclang cannot read it", path);
    }
    if (!ok) {
        c_unit_close(unit);
        return NULL;
    }
    return unit;
}

struct c_unit *c_unit_variant(const struct c_unit *unit, const char *source,
                              const struct strings *flags)
{
    struct c_unit *variant = xcalloc(1, sizeof *variant);
    variant->path = xstrdup(unit->path);
    variant->is_c = unit->is_c;
    text_add(&variant->source, source);
    strings_add_all(&variant->flags, &unit->flags);
    if (flags) {
        strings_add_all(&variant->flags, flags);
    }
    if (!parse(variant)) {
        c_unit_close(variant);
        return NULL;
    }
    return variant;
}

void c_unit_close(struct c_unit *unit)
{
    if (!unit) {
        return;
    }
    clang_disposeTranslationUnit(unit->parsed);
    clang_disposeIndex(unit->index);
    map_clear(&unit->macros, NULL);
    strings_clear(&unit->flags);
    text_clear(&unit->source);
    free(unit->top);
    free(unit->path);
    free(unit);
}

CXCursor c_unit_definition(const struct c_unit *unit, const char *function_name)
{
    for (size_t i = 0; i < unit->top_count; i++) {
        CXCursor cursor = unit->top[i];
        if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
            c_is_named(cursor, function_name)) {
            return cursor;
        }
    }
    return clang_getNullCursor();
}

CXCursor c_unit_macro(const struct c_unit *unit, const char *name)
{
    const union map_value *place = map_find(&unit->macros, name, strlen(name));
    return place ? unit->top[place->number] : clang_getNullCursor();
}

// gcc's own headers use extensions that clang lacks, and one function's error leaves the rest
// sound.
static bool matters(const struct c_unit *unit, CXDiagnostic diagnostic, CXCursor function)
{
    enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    if (severity != CXDiagnostic_Error) {
        return severity == CXDiagnostic_Fatal;
    }
    if (!c_file(location) || clang_Location_isInSystemHeader(location)) {
        return false;
    }
    size_t offset = c_offset(location);
    for (size_t i = 0; i < unit->top_count; i++) {
        CXCursor other = unit->top[i];
        if (other.kind == CXCursor_FunctionDecl && !clang_isInvalidDeclaration(other) &&
            clang_File_isEqual(c_file(clang_getCursorLocation(other)), c_file(location)) &&
            c_begin(other) <= offset && offset < c_end(other)) {
            return clang_equalCursors(other, function);
        }
    }
    return true;
}

bool c_unit_check(const struct c_unit *unit, CXCursor function, struct error *err)
{
    bool ok = true;
    for (unsigned i = 0; ok && i < clang_getNumDiagnostics(unit->parsed); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->parsed, i);
        if (matters(unit, diagnostic, function)) {
            char *text =
                c_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
            ok = error_input(err, "%s", text);
            free(text);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return ok;
}
