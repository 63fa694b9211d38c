#include "loops/parse/draft/entry.h"

#include "base/file.h"

static char *qualified_name(CXCursor cursor)
{
    char *name = c_name(cursor);
    for (CXCursor scope = clang_getCursorSemanticParent(cursor); clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope)) {
        char *prefix = c_name(scope);
        char *longer = xformat("%s%s%s", prefix, *prefix ? "::" : "", name);
        free(prefix);
        free(name);
        name = longer;
    }
    return name;
}

static bool is_definition(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
           !c_is_system(cursor);
}

char *entry_preparation(const char *entry)
{
    return entry && strpbrk(entry, "<:") ? xformat("\nauto *tune_entry = &%s;\n", entry)
                                         : xstrdup("");
}

static enum CXChildVisitResult find_function(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    if (cursor.kind != CXCursor_DeclRefExpr) {
        return CXChildVisit_Recurse;
    }
    *(CXCursor *)found = clang_getCursorDefinition(clang_getCursorReferenced(cursor));
    return CXChildVisit_Break;
}

CXCursor entry_find(const struct c_unit *unit, const char *entry)
{
    CXCursor found = clang_getNullCursor();
    for (size_t i = 0; i < unit->top_count && clang_Cursor_isNull(found); i++) {
        CXCursor cursor = unit->top[i];
        if (cursor.kind == CXCursor_VarDecl && c_is_named(cursor, "tune_entry")) {
            clang_visitChildren(cursor, find_function, &found);
        } else if (is_definition(cursor)) {
            char *name = qualified_name(cursor);
            found = strcmp(name, entry) == 0 ? cursor : found;
            free(name);
        }
    }
    return found;
}

static bool has_word(const struct c_unit *unit, CXCursor function, const char *const *wanted)
{
    struct strings words = c_unit_tokens_deep(unit, function);
    while (*wanted && !strings_contain(&words, *wanted)) {
        wanted++;
    }
    strings_clear(&words);
    return *wanted;
}

static bool is_marked(const struct c_unit *unit, CXCursor function)
{
    return has_word(unit, function, (const char *[]){"scop", "__kernel", "kernel", NULL});
}

static bool is_exported(const struct c_unit *unit, CXCursor function)
{
    (void)unit;
    return clang_getCursorLinkage(function) == CXLinkage_External &&
           !clang_Cursor_isFunctionInlined(function);
}

static bool has_loop(const struct c_unit *unit, CXCursor function)
{
    return has_word(unit, function, (const char *[]){"for", "while", NULL});
}

// As opposed to a part of the program around the kernel.
static bool only_computes(const struct c_unit *unit, CXCursor function)
{
    static const char *const prefixes[] = {"init", "fill", "setup", "check", "verify", "test"};
    static const char *const calls[] = {"printf", "fprintf", "puts", "fopen",   "fread", "fwrite",
                                        "scanf",  "cout",    "rand", "drand48", NULL};
    char *name = c_name(function);
    bool does = !has_word(unit, function, calls);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        does &= !text_starts_with(name, prefixes[i]);
    }
    free(name);
    return does;
}

struct candidates {
    CXCursor *items;
    size_t count;
};

static struct candidates list_functions(const struct c_unit *unit)
{
    struct candidates all = {0};
    for (size_t i = 0; i < unit->top_count; i++) {
        CXCursor cursor = unit->top[i];
        if (is_definition(cursor) && c_unit_holds(unit, cursor) && !c_is_named(cursor, "main")) {
            *ARRAY_PUSH(all.items, all.count) = cursor;
        }
    }
    return all;
}

// Unless that would leave none.
static void narrow(const struct c_unit *unit, struct candidates *candidates,
                   bool (*keeps)(const struct c_unit *unit, CXCursor function))
{
    size_t kept = 0;
    for (size_t i = 0; candidates->count > 1 && i < candidates->count; i++) {
        if (keeps(unit, candidates->items[i])) {
            candidates->items[kept++] = candidates->items[i];
        }
    }
    candidates->count = kept ? kept : candidates->count;
}

static bool is_named_like_file(const struct c_unit *unit, CXCursor function)
{
    char *stem = path_stem(unit->path);
    bool is = c_is_named(function, stem);
    free(stem);
    return is;
}

static char *join_names(const struct candidates *candidates)
{
    struct strings names = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        strings_add_owned(&names, qualified_name(candidates->items[i]));
    }
    char *list = strings_join(&names, ", ");
    strings_clear(&names);
    return list;
}

char *entry_choose(const struct c_unit *unit, struct error *err)
{
    struct candidates candidates = list_functions(unit);
    narrow(unit, &candidates, is_named_like_file);
    narrow(unit, &candidates, is_marked);
    if (!clang_Cursor_isNull(c_unit_definition(unit, "main"))) {
        narrow(unit, &candidates, only_computes);
        narrow(unit, &candidates, has_loop);
    }
    narrow(unit, &candidates, is_exported);
    char *names = join_names(&candidates);
    if (candidates.count > 1) {
        error_set(err, ERROR_INPUT, "it defines %s: name the kernel with --entry", names);
    } else if (candidates.count == 0) {
        error_set(err, ERROR_INPUT,
                  "it defines no function to call: name one from a header, or a template's "
                  "instance, with --entry");
    }
    if (candidates.count != 1) {
        xstrset(&names, NULL);
    }
    free(candidates.items);
    return names;
}

bool entry_is_missing(const struct c_unit *unit, const char *entry, struct error *err)
{
    struct candidates candidates = list_functions(unit);
    char *names = join_names(&candidates);
    error_set(err, ERROR_INPUT, "it has no function '%s' to call%s%s", entry,
              *names ? ", only " : "", names);
    free(names);
    free(candidates.items);
    return false;
}
