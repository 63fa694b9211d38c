#include "loops/parse/unit.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text_file.h"

enum {
    MAX_SOURCE_BYTES = 64 << 20
};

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

// A copy of libclang that travels with us, as in the Python package, has its headers beside it.
static void add_bundled_headers(struct strings *flags)
{
    char *programs = process_own_folder();
    if (file_exists_in(programs, "../lib/clang/include/stddef.h")) {
        strings_format(flags, "-resource-dir=%s/../lib/clang", programs);
    }
    free(programs);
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
    add_bundled_headers(&unit->flags);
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

// Such as omp.h. They are not there from the start, since some of clang's would include them.
static struct c_unit *with_compilers_headers(struct c_unit *unit)
{
    const struct process_options options = {.argv =
                                                (char *[]){"cc", "-print-file-name=include", NULL}};
    struct process_result result;
    struct strings flags = {0};
    if (process_run(&options, &result, &(struct error){0}) && result.output.data) {
        strings_format(&flags, "-idirafter%.*s", (int)strcspn(result.output.data, "\n"),
                       result.output.data);
    }
    struct c_unit *again = c_unit_variant(unit, unit->source.data, &flags);
    c_unit_close(again ? unit : NULL);
    strings_clear(&flags);
    process_result_clear(&result);
    return again ? again : unit;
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
    return !skips_bodies && c_unit_count(unit, CXDiagnostic_Fatal) ? with_compilers_headers(unit)
                                                                   : unit;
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
