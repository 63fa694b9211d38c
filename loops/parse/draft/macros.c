#include "loops/parse/draft/macros.h"

#include <strings.h>

enum {
    MOST_ROUNDS = 16
};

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
                            struct strings *names, struct strings *in_conditions)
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
            strings_add_unique(names, name);
            strings_add(in_conditions, is_undeclared ? "" : name);
        }
        free(name);
    }
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && !survey->complaint) {
        survey->complaint =
            c_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
    }
    free(message);
}

static bool is_in_capitals(const char *name)
{
    return !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

// Other names may be missing only because one in capitals is, so they wait for the next round.
static struct strings define_missing(struct macro_survey *survey, const struct strings *names,
                                     const struct strings *in_conditions)
{
    struct strings flags = {0};
    for (int takes_all = 0; takes_all < 2 && !flags.count; takes_all++) {
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i];
            if (takes_all || is_in_capitals(name)) {
                ARRAY_PUSH(survey->macros, survey->count)->name = xstrdup(name);
                strings_format(&flags, "-D%s=%d", name,
                               strings_contain(in_conditions, name) ? 1 : 4);
            }
        }
    }
    return flags;
}

// One macro may hide the code that uses the next.
void macro_survey_undefined(struct macro_survey *survey, struct c_unit **unit)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        struct strings names = {0};
        struct strings in_conditions = {0};
        xstrset(&survey->complaint, NULL);
        for (unsigned i = 0; i < clang_getNumDiagnostics((*unit)->parsed); i++) {
            CXDiagnostic diagnostic = clang_getDiagnostic((*unit)->parsed, i);
            if (c_file(clang_getDiagnosticLocation(diagnostic))) {
                read_diagnostic(survey, diagnostic, &names, &in_conditions);
            }
            clang_disposeDiagnostic(diagnostic);
        }
        struct strings flags = define_missing(survey, &names, &in_conditions);
        strings_clear(&names);
        strings_clear(&in_conditions);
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
