// Where a function's statements lie in its file, among macros and preprocessor directives.
#pragma once

#include "loops/parse/tree.h"

enum c_directive_kind {
    DIRECTIVE_IF,
    DIRECTIVE_ELSE, // Also #elif.
    DIRECTIVE_ENDIF,
    DIRECTIVE_HINT,     // A pragma that only advises on the next loop.
    DIRECTIVE_PARALLEL, // `omp parallel for` or `omp simd`: the loop means the same without it.
    DIRECTIVE_PRAGMA,   // Any other pragma. `scop` and `endscop` are not listed.
    DIRECTIVE_OTHER,    // #define, #include...
};

struct c_range {
    size_t begin;
    size_t end;
};

struct c_directive {
    enum c_directive_kind kind;
    struct c_range range;
    struct strings words; // After the '#'.
    bool is_skipped;      // What follows it is left out.
    bool is_reached;      // The preprocessor acts on it.
};

struct c_layout {
    const struct c_unit *unit;
    const char *source;
    struct c_range *tokens; // Without comments and directives.
    size_t token_count;
    struct c_range *expansions; // The uses of macros.
    size_t expansion_count;
    struct c_directive *directives; // Also each _Pragma, and each macro that holds one.
    size_t directive_count;
};

void layout_open(struct c_layout *layout, const struct c_unit *unit, CXCursor function);

// Of a whole file of the unit, without its macros.
void layout_open_file(struct c_layout *layout, const struct c_unit *unit, CXFile file);
void layout_clear(struct c_layout *layout);

struct c_placement {
    struct c_range range;   // With its pragmas and its semicolon. Empty if it cannot be replaced.
    bool is_parallel;       // It follows a DIRECTIVE_PARALLEL.
    bool has_pragma;        // It follows a DIRECTIVE_PRAGMA.
    bool has_directive;     // It holds one that must stay: a #define, or half of an #if.
    bool follows_directive; // One like that lies between it and the statement before.
};

// A semicolon follows it, so it is a `for` loop's condition and not its step.
bool layout_ends_header(const struct c_layout *layout, const struct c_node *expression);

struct c_placement layout_place(const struct c_layout *layout, const struct c_node *statement);
