// Which of a unit's errors bear on one function.
#include "loops/parse/unit.h"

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

size_t c_unit_count(const struct c_unit *unit, enum CXDiagnosticSeverity least)
{
    size_t count = 0;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->parsed); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->parsed, i);
        count += clang_getDiagnosticSeverity(diagnostic) >= least;
        clang_disposeDiagnostic(diagnostic);
    }
    return count;
}
