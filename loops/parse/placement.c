#include "loops/parse/layout.h"

// With the whole of any macro in which the node ends.
static size_t end_of(const struct c_layout *layout, const struct c_node *node)
{
    CXSourceLocation location = clang_getRangeEnd(clang_getCursorExtent(node->cursor));
    size_t end = c_offset(location);
    bool is_written = clang_Location_isFromMainFile(location);
    for (size_t i = 0; !is_written && i < layout->expansion_count; i++) {
        if (layout->expansions[i].begin == end) {
            return layout->expansions[i].end;
        }
    }
    return is_written ? end : SIZE_MAX;
}

static bool lacks_semicolon(const struct c_node *node)
{
    switch (node->kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt:
        return false;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return lacks_semicolon(c_last_child(node));
    default:
        return true;
    }
}

// SIZE_MAX if the semicolon is not to be found.
static size_t statement_end(const struct c_layout *layout, const struct c_node *node)
{
    size_t end = end_of(layout, node);
    if (!lacks_semicolon(node)) {
        return end;
    }
    for (size_t i = 0; i < layout->token_count; i++) {
        struct c_range token = layout->tokens[i];
        if (token.begin >= end) {
            return layout->unit->source.data[token.begin] == ';' ? token.end : SIZE_MAX;
        }
    }
    return SIZE_MAX;
}

bool layout_ends_header(const struct c_layout *layout, const struct c_node *expression)
{
    return statement_end(layout, expression) <= c_begin(c_last_child(expression->parent)->cursor);
}

// Deleting these bytes would leave the rest of the file meaning what it did.
static bool is_removable(const struct c_layout *layout, size_t begin, size_t end)
{
    int depth = 0;
    for (size_t i = 0; i < layout->directive_count; i++) {
        const struct c_directive *directive = &layout->directives[i];
        if (directive->range.begin < begin || directive->range.begin >= end) {
            continue;
        }
        bool closes = directive->kind == DIRECTIVE_ELSE || directive->kind == DIRECTIVE_ENDIF;
        if (directive->kind == DIRECTIVE_OTHER || (closes && depth == 0)) {
            return false;
        }
        depth += (directive->kind == DIRECTIVE_IF) - (directive->kind == DIRECTIVE_ENDIF);
    }
    return depth == 0;
}

// Moves the start back over the pragmas after `gap`, and over any #if around them.
static bool take_pragmas(const struct c_layout *layout, size_t gap, struct c_placement *placement)
{
    size_t begin = placement->range.begin;
    bool is_waiting = false;
    for (size_t i = layout->directive_count; i-- > 0;) {
        const struct c_directive *directive = &layout->directives[i];
        if (directive->range.begin < gap || directive->range.begin > begin) {
            continue;
        }
        placement->is_parallel |= directive->kind == DIRECTIVE_PARALLEL;
        placement->has_pragma |= directive->kind == DIRECTIVE_PRAGMA;
        is_waiting |= directive->kind >= DIRECTIVE_HINT && directive->kind <= DIRECTIVE_PRAGMA;
        if (is_waiting && is_removable(layout, directive->range.begin, begin)) {
            placement->range.begin = directive->range.begin;
            is_waiting = false;
        }
    }
    return !is_waiting;
}

struct c_placement layout_place(const struct c_layout *layout, const struct c_node *statement)
{
    const struct c_node *parent = statement->parent;
    size_t place = statement->place;
    size_t begin = c_begin(statement->cursor);
    size_t end = statement_end(layout, statement);
    size_t gap = place ? end_of(layout, parent->children[place - 1]) : c_begin(parent->cursor) + 1;
    size_t limit = end_of(layout, parent) - (parent->kind == CXCursor_CompoundStmt);
    if (place + 1 < parent->count) {
        limit = c_begin(parent->children[place + 1]->cursor);
    } else if (parent->kind != CXCursor_CompoundStmt) {
        limit = statement_end(layout, parent);
    }

    struct c_placement placement = {.range = {begin, end}};
    bool is_whole = take_pragmas(layout, gap, &placement);
    placement.has_directive = !is_removable(layout, begin, end_of(layout, statement));
    placement.follows_directive = !is_removable(layout, gap, placement.range.begin);
    bool is_apart = gap <= begin && begin < end && end <= limit && end != SIZE_MAX;
    if (!is_whole || !is_apart || placement.has_directive ||
        !c_unit_holds(layout->unit, statement->cursor)) {
        placement.range = (struct c_range){0};
    }
    return placement;
}
