#include "loops/parse/draft/draft.h"

#include "loops/parse/draft/entry.h"
#include "loops/parse/draft/study.h"

static bool parse(struct draft_study *study, const struct strings *given, struct error *err)
{
    struct project_build *build = &study->build;
    struct strings flags = {0};
    project_build_find(study->source, build);
    if (!build->database && !study->is_opencl) {
        strings_split(&build->flags, "-O3 -march=native", " ");
    }
    for (size_t i = 0; i < given->count; i++) {
        if (text_starts_with(given->items[i], "-I")) {
            strings_add_unique(&build->includes, given->items[i] + 2);
        } else {
            strings_add(&flags, given->items[i]);
        }
    }
    strings_add_all(&flags, &build->flags);
    for (size_t i = 0; i < build->includes.count; i++) {
        strings_format(&flags, "-I%s", build->includes.items[i]);
    }
    study->unit = c_unit_open(study->source, &flags, false, err);
    strings_clear(&flags);
    char *preparation = entry_preparation(study->entry);
    if (study->unit && *preparation) {
        text_add(&study->unit->source, preparation);
        struct c_unit *prepared = c_unit_variant(study->unit, study->unit->source.data, NULL);
        c_unit_close(prepared ? study->unit : NULL);
        study->unit = prepared ? prepared : study->unit;
    }
    free(preparation);
    return study->unit;
}

static bool find_entry(struct draft_study *study, struct error *err)
{
    const char *complaint = study->survey.complaint;
    bool lacks_header = complaint && strstr(complaint, "fatal error");
    bool ok = !lacks_header && (study->entry || (study->entry = entry_choose(study->unit, err))) &&
              (!clang_Cursor_isNull(entry_find(study->unit, study->entry)) ||
               entry_is_missing(study->unit, study->entry, err));
    if (!ok && complaint) {
        error_set(err, ERROR_INPUT, "it does not compile: %s%s", complaint,
                  lacks_header ? "\n--include FOLDER adds a folder of headers." : "");
    }
    return ok;
}

char *draft_json(const char *source, const char *entry, const struct strings *flags,
                 struct error *err)
{
    struct draft_study study = {
        .source = source, .entry = xstrdup(entry), .is_opencl = strings_contain(flags, "-xcl")};
    char *json = NULL;
    if (parse(&study, flags, err)) {
        macro_survey_undefined(&study.survey, &study.unit);
    }
    if (study.unit && find_entry(&study, err)) {
        macro_survey_defaults(&study.survey, study.unit, entry_find(study.unit, study.entry));
        struct c_unit *marked =
            study.survey.count ? macro_survey_parse(&study.survey, study.unit) : NULL;
        bool is_usable = marked && !clang_Cursor_isNull(entry_find(marked, study.entry)) &&
                         !clang_isInvalidDeclaration(entry_find(marked, study.entry));
        const struct c_unit *unit = is_usable ? marked : study.unit;
        json = study_json(&study, unit, entry_find(unit, study.entry));
        c_unit_close(marked);
    }
    c_unit_close(study.unit);
    macro_survey_clear(&study.survey);
    project_build_clear(&study.build);
    free(study.entry);
    return json;
}
