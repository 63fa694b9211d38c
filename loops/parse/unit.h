// A source file as libclang has parsed it.
#pragma once

#include <clang-c/Index.h>

#include "base/error.h"
#include "base/map.h"
#include "base/text.h"

struct c_unit {
    char *path;
    struct text source; // As it is on disk.
    struct strings flags;
    bool is_c;
    bool skips_bodies; // And goes on past a missing header.
    CXIndex index;
    CXTranslationUnit parsed;
    CXFile file;
    CXCursor *top; // The declarations in the file and its namespaces, and all about macros.
    size_t top_count;
    struct map macros; // From a name to the place in `top` of its last definition.
};

// Of `flags`, which are for any compiler, it takes those that bear on what the source means. It
// succeeds whatever errors the source has.
struct c_unit *c_unit_open(const char *path, const struct strings *flags, bool skips_bodies,
                           struct error *err);
void c_unit_close(struct c_unit *unit);

// The same file with other contents, and with further flags unless those are null. Null if that
// fails.
struct c_unit *c_unit_variant(const struct c_unit *unit, const char *source,
                              const struct strings *flags);

// Of its diagnostics. A missing header is fatal.
size_t c_unit_count(const struct c_unit *unit, enum CXDiagnosticSeverity least);

// Fails on the first error that may change what `function` means.
bool c_unit_check(const struct c_unit *unit, CXCursor function, struct error *err);

// A null cursor if there is none.
CXCursor c_unit_definition(const struct c_unit *unit, const char *function_name);
CXCursor c_unit_macro(const struct c_unit *unit, const char *name);

// Disposes of `string`.
NEVER_NULL char *c_string(CXString string);
NEVER_NULL char *c_name(CXCursor cursor);
bool c_is_named(CXCursor cursor, const char *name);
bool c_is_system(CXCursor cursor);

// Null for what is built in, or comes from a flag.
CXFile c_file(CXSourceLocation location);

// Where the outermost macro that holds `location` is used, or else the location itself.
size_t c_offset(CXSourceLocation location);
size_t c_begin(CXCursor cursor);
size_t c_end(CXCursor cursor);
unsigned c_line(CXCursor cursor);
bool c_unit_holds(const struct c_unit *unit, CXCursor cursor);

// The spelling of each token but comments and the conditions of #if.
struct strings c_unit_tokens(const struct c_unit *unit, CXCursor cursor);

// The same, followed by those of each macro that they lead to.
struct strings c_unit_tokens_deep(const struct c_unit *unit, CXCursor cursor);
