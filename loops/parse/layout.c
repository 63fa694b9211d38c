#include "loops/parse/layout.h"

// Of the words after the '#', or of a _Pragma's text, with spaces between them.
static enum c_directive_kind pragma_kind(const char *words)
{
    if (strstr(words, "omp ")) {
        bool is_whole = strstr(words, "omp parallel for") || strstr(words, "omp simd");
        bool has_own_copies = strstr(words, "firstprivate") || strstr(words, "lastprivate");
        return is_whole && !has_own_copies ? DIRECTIVE_PARALLEL : DIRECTIVE_PRAGMA;
    }
    bool is_hint = strstr(words, "unroll") || strstr(words, "ivdep") || strstr(words, "vector") ||
                   strstr(words, "clang loop");
    return is_hint ? DIRECTIVE_HINT : DIRECTIVE_PRAGMA;
}

static enum c_directive_kind directive_kind(const char *words)
{
    if (text_starts_with(words, "if")) {
        return DIRECTIVE_IF;
    }
    if (text_starts_with(words, "el")) {
        return DIRECTIVE_ELSE;
    }
    if (text_starts_with(words, "endif")) {
        return DIRECTIVE_ENDIF;
    }
    return text_starts_with(words, "pragma") ? pragma_kind(words) : DIRECTIVE_OTHER;
}

static struct c_directive *add_directive(struct c_layout *layout, enum c_directive_kind kind,
                                         struct c_range range)
{
    size_t at = layout->directive_count;
    (void)ARRAY_PUSH(layout->directives, layout->directive_count);
    for (; at > 0 && layout->directives[at - 1].range.begin > range.begin; at--) {
        layout->directives[at] = layout->directives[at - 1];
    }
    layout->directives[at] = (struct c_directive){.kind = kind, .range = range};
    return &layout->directives[at];
}

static bool ends_line(const char *source, size_t begin, size_t end)
{
    for (size_t at = begin; at < end; at++) {
        if (source[at] == '\\') {
            at += 1 + (source[at + 1] == '\r' && source[at + 2] == '\n');
        } else if (source[at] == '\n' || source[at] == '\r') {
            return true;
        }
    }
    return false;
}

static struct c_range token_range(const struct c_unit *unit, CXToken token)
{
    CXSourceRange extent = clang_getTokenExtent(unit->parsed, token);
    return (struct c_range){c_offset(clang_getRangeStart(extent)),
                            c_offset(clang_getRangeEnd(extent))};
}

static bool is_skipped(const CXSourceRangeList *skipped, size_t offset)
{
    for (unsigned i = 0; i < skipped->count; i++) {
        if (c_offset(clang_getRangeStart(skipped->ranges[i])) <= offset &&
            offset < c_offset(clang_getRangeEnd(skipped->ranges[i]))) {
            return true;
        }
    }
    return false;
}

// Gives how many tokens it took.
static unsigned read_directive(struct c_layout *layout, const CXToken *tokens, unsigned count,
                               const CXSourceRangeList *skipped)
{
    struct c_range whole = token_range(layout->unit, tokens[0]);
    struct strings words = {0};
    unsigned taken = 1;
    for (; taken < count; taken++) {
        struct c_range next = token_range(layout->unit, tokens[taken]);
        if (ends_line(layout->source, whole.end, next.begin)) {
            break;
        }
        if (clang_getTokenKind(tokens[taken]) != CXToken_Comment) {
            strings_add_owned(&words, xstrndup(layout->source + next.begin, next.end - next.begin));
        }
        whole.end = next.end;
    }
    char *text = strings_join(&words, " ");
    if (words.count && strcmp(text, "pragma scop") != 0 && strcmp(text, "pragma endscop") != 0) {
        struct c_directive *directive = add_directive(layout, directive_kind(text), whole);
        directive->words = words;
        directive->is_skipped = is_skipped(skipped, whole.end + 1);
        directive->is_reached = !whole.begin || !is_skipped(skipped, whole.begin - 1);
    } else {
        strings_clear(&words);
    }
    free(text);
    return taken;
}

static void read_tokens(struct c_layout *layout, CXFile file, struct c_range part)
{
    const struct c_unit *unit = layout->unit;
    CXSourceRangeList *skipped = clang_getSkippedRanges(unit->parsed, file);
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit->parsed,
                   clang_getRange(clang_getLocationForOffset(unit->parsed, file, part.begin),
                                  clang_getLocationForOffset(unit->parsed, file, part.end)),
                   &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        struct c_range range = token_range(unit, tokens[i]);
        if (layout->source[range.begin] == '#') {
            i += read_directive(layout, tokens + i, count - i, skipped) - 1;
        } else if (clang_getTokenKind(tokens[i]) != CXToken_Comment &&
                   !is_skipped(skipped, range.begin)) {
            *ARRAY_PUSH(layout->tokens, layout->token_count) = range;
        }
    }
    clang_disposeTokens(unit->parsed, tokens, count);
    clang_disposeSourceRangeList(skipped);
}

static void read_expansion(struct c_layout *layout, CXCursor use)
{
    struct c_range range = {c_begin(use), c_end(use)};
    *ARRAY_PUSH(layout->expansions, layout->expansion_count) = range;
    struct strings words = c_unit_tokens_deep(layout->unit, use);
    if (strings_contain(&words, "_Pragma")) {
        const char *at = layout->unit->source.data + range.begin;
        if (text_starts_with(at, "_Pragma")) { // Its extent leaves out its operand.
            const char *close = strstr(at, "\")");
            range.end = close ? range.begin + (close - at) + 2 : range.end;
            strings_add_owned(&words, xstrndup(at, range.end - range.begin));
        }
        char *text = strings_join(&words, " ");
        add_directive(layout, pragma_kind(text), range);
        free(text);
    }
    strings_clear(&words);
}

void layout_open(struct c_layout *layout, const struct c_unit *unit, CXCursor function)
{
    struct c_range whole = {c_begin(function), c_end(function)};
    *layout = (struct c_layout){.unit = unit, .source = unit->source.data};
    read_tokens(layout, unit->file, whole);
    for (size_t i = 0; i < unit->top_count; i++) {
        CXCursor use = unit->top[i];
        if (use.kind == CXCursor_MacroExpansion && c_unit_holds(unit, use) &&
            whole.begin <= c_begin(use) && c_begin(use) <= whole.end) {
            read_expansion(layout, use);
        }
    }
}

void layout_open_file(struct c_layout *layout, const struct c_unit *unit, CXFile file)
{
    size_t size = 0;
    *layout =
        (struct c_layout){.unit = unit, .source = clang_getFileContents(unit->parsed, file, &size)};
    read_tokens(layout, file, (struct c_range){0, size});
}

void layout_clear(struct c_layout *layout)
{
    for (size_t i = 0; i < layout->directive_count; i++) {
        strings_clear(&layout->directives[i].words);
    }
    free(layout->tokens);
    free(layout->expansions);
    free(layout->directives);
    *layout = (struct c_layout){0};
}
