// Finds the macros that have a default under #ifndef, and how each open macro is used.
#include "loops/parse/draft/macros.h"
#include "loops/parse/layout.h"
#include "loops/parse/probes.h"

struct findings {
    const struct c_unit *unit;
    struct macro_survey *survey;
    struct strings guarded;
    struct strings in_code;
    struct strings in_parameters;
    struct strings in_conditions; // Their words, one after another.
};

static bool is_word(const struct strings *words, size_t at, const char *word)
{
    return at < words->count && strcmp(words->items[at], word) == 0;
}

// Under `#ifndef NAME` or `#if !defined(NAME)`, and not defined by then unless by a flag.
static bool is_guarded(const struct c_unit *unit, const struct c_directive *guard,
                       const struct c_directive *definition)
{
    const char *name = definition->words.items[1];
    CXCursor macro = c_unit_macro(unit, name);
    bool is_negated = is_word(&guard->words, 0, "ifndef") ||
                      (is_word(&guard->words, 1, "!") && is_word(&guard->words, 2, "defined"));
    return guard->is_reached && is_negated && strings_contain(&guard->words, name) &&
           !clang_Cursor_isNull(macro) &&
           (definition->is_reached || !c_file(clang_getCursorLocation(macro)));
}

static void note_condition(struct findings *found, const struct strings *words)
{
    for (size_t i = 1; i < words->count; i++) {
        if (!is_word(words, i - 1, "defined") && !(i > 1 && is_word(words, i - 2, "defined"))) {
            strings_add(&found->in_conditions, words->items[i]);
        }
    }
}

static void read_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    (void)depth;
    struct findings *found = data;
    const struct c_unit *unit = found->unit;
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(unit->parsed, file, 0))) {
        return;
    }
    struct c_layout layout;
    const struct c_directive *guard = NULL;
    layout_open_file(&layout, unit, file);
    for (size_t i = 0; i < layout.directive_count; i++) {
        const struct c_directive *directive = &layout.directives[i];
        const struct strings *words = &directive->words;
        if (directive->kind <= DIRECTIVE_ENDIF) {
            guard = directive->kind == DIRECTIVE_IF ? directive : NULL;
        }
        if ((is_word(words, 0, "if") && directive->is_reached) || is_word(words, 0, "elif")) {
            note_condition(found, words);
        } else if (guard && is_word(words, 0, "define") && words->count > 2 &&
                   is_guarded(unit, guard, directive)) {
            strings_add_unique(&found->guarded, words->items[1]);
        } else if (directive->is_reached && is_word(words, 0, "include")) {
            found->survey->uses_math |= is_word(words, 2, "math") || is_word(words, 2, "tgmath") ||
                                        is_word(words, 2, "complex");
        }
    }
    layout_clear(&layout);
}

static void add_words(const struct c_unit *unit, CXCursor cursor, struct strings *out)
{
    struct strings words = c_unit_tokens_deep(unit, cursor);
    strings_add_all(out, &words);
    strings_clear(&words);
}

// The bodies that the entry reaches, and all at file scope but functions.
static void read_code(struct findings *found, CXCursor entry)
{
    const struct c_unit *unit = found->unit;
    struct c_forest forest = {.unit = unit};
    c_forest_add(&forest, entry);
    for (size_t i = 0; i < forest.function_count; i++) {
        if (!c_is_system(forest.functions[i]->cursor)) {
            add_words(unit, c_last_child(forest.functions[i])->cursor, &found->in_code);
        }
    }
    c_forest_clear(&forest);
    for (size_t i = 0; i + 1 < found->in_code.count; i++) {
        found->survey->uses_openmp |=
            strstr(found->in_code.items[i], "omp parallel") ||
            (is_word(&found->in_code, i, "omp") && is_word(&found->in_code, i + 1, "parallel"));
    }
    for (size_t i = 0; i < unit->top_count; i++) {
        CXCursor cursor = unit->top[i];
        if (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_FunctionDecl &&
            !c_is_system(cursor)) {
            add_words(unit, cursor, &found->in_code);
        }
    }
    add_words(unit, entry, &found->in_parameters);
}

// Those that the entry's own file defines as one number.
static void list_fixed(const struct findings *found)
{
    for (size_t i = 0; i < found->in_code.count; i++) {
        const char *name = found->in_code.items[i];
        CXCursor macro = c_unit_macro(found->unit, name);
        if (clang_Cursor_isNull(macro) || !c_unit_holds(found->unit, macro) ||
            strings_contain(&found->guarded, name)) {
            continue;
        }
        struct strings words = c_unit_tokens(found->unit, macro);
        if (words.count == 2 && !words.items[1][strspn(words.items[1], "0123456789")]) {
            strings_add_unique(&found->survey->fixed, name);
        }
        strings_clear(&words);
    }
}

static bool is_used(const struct findings *found, const char *name)
{
    return strings_contain(&found->in_code, name) || strings_contain(&found->in_conditions, name);
}

// A default that only pads the parameters, by nothing, is neither a knob nor a size.
static void add_guarded(const struct findings *found)
{
    struct strings names = {0};
    for (size_t i = 0; i < found->guarded.count; i++) {
        const char *name = found->guarded.items[i];
        if (is_used(found, name) || strings_contain(&found->in_parameters, name)) {
            strings_add(&names, name);
        }
    }
    char *source = probes_insert(found->unit, found->unit->source.length, &names);
    struct c_unit *probed = names.count ? c_unit_variant(found->unit, source, NULL) : NULL;
    for (size_t i = 0; i < names.count; i++) {
        struct ir_expr *value = probes_value(probed, i);
        struct macro_survey *survey = found->survey;
        if (value && ir_is_integer(value->type) && !macro_survey_find(survey, names.items[i]) &&
            (value->integer > 0 || (value->integer == 0 && is_used(found, names.items[i])))) {
            *ARRAY_PUSH(survey->macros, survey->count) = (struct open_macro){
                .name = xstrdup(names.items[i]), .has_default = true, .value = value->integer};
        }
        ir_expr_free(value);
    }
    c_unit_close(probed);
    free(source);
    strings_clear(&names);
}

static void note_uses(const struct findings *found, struct open_macro *macro)
{
    const struct strings *words = &found->in_conditions;
    macro->in_code = strings_contain(&found->in_parameters, macro->name) ||
                     strings_contain(&found->in_code, macro->name);
    for (size_t i = 0; i < words->count; i++) {
        macro->in_condition |= is_word(words, i, macro->name);
        if (is_word(words, i, macro->name) && is_word(words, i + 1, "==") && i + 2 < words->count) {
            int64_t value = strtoll(words->items[i + 2], NULL, 0);
            macro->largest_case = value > macro->largest_case ? value : macro->largest_case;
        }
    }
}

void macro_survey_defaults(struct macro_survey *survey, const struct c_unit *unit, CXCursor entry)
{
    struct findings found = {.unit = unit, .survey = survey};
    clang_getInclusions(unit->parsed, read_file, &found);
    read_code(&found, entry);
    list_fixed(&found);
    add_guarded(&found);
    for (size_t i = 0; i < survey->count; i++) {
        note_uses(&found, &survey->macros[i]);
    }
    strings_clear(&found.guarded);
    strings_clear(&found.in_code);
    strings_clear(&found.in_parameters);
    strings_clear(&found.in_conditions);
}
