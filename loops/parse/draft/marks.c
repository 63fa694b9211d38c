// Parses a source so that each use of an open macro can still be told from a number.
#include "base/text_file.h"
#include "loops/parse/draft/macros.h"

// An #if takes this name for 0, and so does C, where it is an enumerator.
#define MARK "tune_open_"

static struct c_unit *parse_marking(const struct macro_survey *survey, const struct c_unit *unit,
                                    const bool *is_marked)
{
    struct strings flags = {0};
    struct text source = {0};
    for (size_t i = 0; i < survey->count; i++) {
        const char *name = survey->macros[i].name;
        long long value = open_macro_default(&survey->macros[i]);
        if (is_marked[i]) {
            strings_format(&flags, "-D%s=(" MARK "%s+%lld)", name, name, value);
            text_format(&source, "enum { " MARK "%s };\n", name);
        } else {
            strings_format(&flags, "-D%s=%lld", name, value);
        }
    }
    const char *start = unit->source.data;
    text_file_skip_mark(&start, &(struct error){0});
    text_add(&source, start);
    struct c_unit *marked = c_unit_variant(unit, source.data, &flags);
    text_clear(&source);
    strings_clear(&flags);
    return marked;
}

// A macro that is pasted into a name must stay a number, and shows itself by causing errors.
struct c_unit *macro_survey_parse(const struct macro_survey *survey, const struct c_unit *unit)
{
    bool *is_marked = xcalloc(survey->count, sizeof *is_marked);
    memset(is_marked, true, survey->count);
    struct c_unit *marked = parse_marking(survey, unit, is_marked);
    size_t usual = c_unit_count(unit, CXDiagnostic_Error);
    if (marked && c_unit_count(marked, CXDiagnostic_Error) > usual) {
        memset(is_marked, false, survey->count);
        for (size_t i = 0; i <= survey->count; i++) {
            c_unit_close(marked);
            if (i < survey->count) {
                is_marked[i] = true;
            }
            marked = parse_marking(survey, unit, is_marked);
            if (i < survey->count) {
                is_marked[i] = marked && c_unit_count(marked, CXDiagnostic_Error) <= usual;
            }
        }
    }
    free(is_marked);
    return marked;
}

void macro_survey_mark(struct c_forest *forest)
{
    for (size_t i = 0; i < forest->node_count; i++) {
        struct c_node *node = forest->nodes[i];
        if (node->kind == CXCursor_BinaryOperator &&
            c_bare(node->children[0])->kind == CXCursor_DeclRefExpr) {
            char *name = c_name(c_bare(node->children[0])->cursor);
            if (text_starts_with(name, MARK)) {
                c_forest_give(forest, node, name + strlen(MARK));
            }
            free(name);
        }
    }
}
