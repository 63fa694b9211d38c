#include "loops/parse/draft/macros.h"

#include <strings.h>

#include "base/text_file.h"

enum {
    MOST_ROUNDS = 16
};

// An #if takes this name for 0, and so does C, where it is an enumerator.
#define MARK "tune_open_"

struct open_macro *macro_survey_find(const struct macro_survey *survey, const char *name)
{
    for (size_t i = 0; i < survey->count; i++) {
        if (strcmp(survey->macros[i].name, name) == 0) {
            return &survey->macros[i];
        }
    }
    return NULL;
}

static void read_diagnostic(struct macro_survey *survey, CXDiagnostic diagnostic,
                            struct strings *flags)
{
    if (clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic))) {
        return;
    }
    char *message = c_string(clang_getDiagnosticSpelling(diagnostic));
    bool is_undeclared = text_starts_with(message, "use of undeclared identifier '");
    if (is_undeclared || text_ends_with(message, "' is not defined, evaluates to 0")) {
        const char *quoted = strchr(message, '\'') + 1;
        char *name = xstrndup(quoted, strcspn(quoted, "'"));
        if (*name != '_' && !macro_survey_find(survey, name)) {
            ARRAY_PUSH(survey->macros, survey->count)->name = xstrdup(name);
            strings_format(flags, "-D%s=%d", name, is_undeclared ? 4 : 1);
        }
        free(name);
    }
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && !survey->complaint) {
        survey->complaint =
            c_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
    }
    free(message);
}

// One macro may hide the code that uses the next.
void macro_survey_undefined(struct macro_survey *survey, struct c_unit **unit)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        struct strings flags = {0};
        xstrset(&survey->complaint, NULL);
        for (unsigned i = 0; i < clang_getNumDiagnostics((*unit)->parsed); i++) {
            CXDiagnostic diagnostic = clang_getDiagnostic((*unit)->parsed, i);
            if (c_file(clang_getDiagnosticLocation(diagnostic))) {
                read_diagnostic(survey, diagnostic, &flags);
            }
            clang_disposeDiagnostic(diagnostic);
        }
        struct c_unit *next =
            flags.count ? c_unit_variant(*unit, (*unit)->source.data, &flags) : NULL;
        strings_clear(&flags);
        if (!next) {
            return;
        }
        c_unit_close(*unit);
        *unit = next;
    }
}

void macro_survey_clear(struct macro_survey *survey)
{
    for (size_t i = 0; i < survey->count; i++) {
        free(survey->macros[i].name);
    }
    free(survey->macros);
    strings_clear(&survey->fixed);
    free(survey->complaint);
}

bool open_macro_is_switch(const struct open_macro *macro)
{
    return macro->largest_case < 4 && macro->value < 4 &&
           ((macro->in_condition && !macro->in_code) || (macro->has_default && !macro->value) ||
            strncasecmp(macro->name, "use_", 4) == 0);
}

int64_t open_macro_default(const struct open_macro *macro)
{
    return macro->has_default ? macro->value : open_macro_is_switch(macro) ? 0 : 4;
}

struct c_unit *macro_survey_parse(const struct macro_survey *survey, const struct c_unit *unit)
{
    struct strings flags = {0};
    struct text source = {0};
    for (size_t i = 0; i < survey->count; i++) {
        const char *name = survey->macros[i].name;
        strings_format(&flags, "-D%s=(" MARK "%s+%lld)", name, name,
                       (long long)open_macro_default(&survey->macros[i]));
        text_format(&source, "enum { " MARK "%s };\n", name);
    }
    const char *start = unit->source.data;
    text_file_skip_mark(&start, &(struct error){0});
    text_add(&source, start);
    struct c_unit *marked = c_unit_variant(unit, source.data, &flags);
    text_clear(&source);
    strings_clear(&flags);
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
