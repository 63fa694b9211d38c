#include "loops/parse/draft/study.h"

#include "base/file.h"
#include "base/json_writer.h"
#include "loops/parse/draft/caller.h"
#include "loops/parse/draft/plan.h"
#include "loops/parse/draft/sizes.h"
#include "loops/parse/operators.h"

static void add_strings(cJSON *object, const char *key, const struct strings *list)
{
    if (list->count) {
        cJSON_AddItemToObject(
            object, key, cJSON_CreateStringArray((const char **)list->items, (int)list->count));
    }
}

// A macro that the spec now sets must not be set by a flag too.
static void add_flags(const struct draft_study *study, cJSON *spec)
{
    struct strings flags = {0};
    for (size_t i = 0; i < study->build.flags.count; i++) {
        const char *flag = study->build.flags.items[i];
        char *macro =
            text_starts_with(flag, "-D") ? xstrndup(flag + 2, strcspn(flag + 2, "=")) : NULL;
        if (!macro || !macro_survey_find(&study->survey, macro)) {
            strings_add(&flags, flag);
        }
        free(macro);
    }
    add_strings(spec, "flags", &flags);
    strings_clear(&flags);
}

static void add_build(const struct draft_study *study, struct draft_plan *plan, CXCursor entry)
{
    struct strings sources = {0};
    char *stem = path_stem(study->source);
    strings_add(&sources, path_name(study->source));
    if (!study->is_opencl && !caller_sources(plan->usage.reader.forest->unit, entry, &sources)) {
        strings_add(&plan->guesses, "the kernel calls functions from other files: add those to "
                                    "\"source\" or \"libraries\"");
    }
    if (sources.count > 1) {
        add_strings(plan->spec, "source", &sources);
    } else {
        cJSON_AddStringToObject(plan->spec, "source", sources.items[0]);
    }
    if (strcmp(study->entry, stem) != 0) {
        cJSON_AddStringToObject(plan->spec, "entry", study->entry);
    }
    add_flags(study, plan->spec);
    add_strings(plan->spec, "include", &study->build.includes);
    if (study->survey.uses_math && !study->is_opencl) {
        add_strings(plan->spec, "libraries", &(struct strings){(char *[]){"m"}, 1});
    }
    for (size_t i = 0; i < study->build.unreadable.count; i++) {
        strings_format(&plan->guesses,
                       "%s is not a valid compilation database, so its flags are missing",
                       study->build.unreadable.items[i]);
    }
    if (study->build.database) {
        strings_format(&plan->guesses, "the flags and folders of headers are those in %s",
                       study->build.database);
    }
    strings_clear(&sources);
    free(stem);
}

static void add_setup(struct draft_plan *plan, struct c_forest *forest)
{
    struct strings calls = {0};
    struct strings sources = {0};
    caller_setup(forest, plan->call, &plan->usage, &calls, &sources);
    if (calls.count) {
        cJSON *setup = cJSON_AddObjectToObject(plan->spec, "setup");
        add_strings(setup, "call", &calls);
        add_strings(setup, "source", &sources);
    }
    strings_clear(&calls);
    strings_clear(&sources);
}

static void add_grid(struct draft_plan *plan)
{
    const struct kernel_usage *usage = &plan->usage;
    cJSON *global = cJSON_AddArrayToObject(plan->spec, "global");
    bool is_exact = usage->grid_rank > 0;
    for (size_t d = 0; d < usage->grid_rank || d == 0; d++) {
        char *text = usage->grid[d].count ? size_text(&usage->grid[d])
                                          : xstrdup(usage->grid_rank ? "1" : "1024");
        cJSON_AddItemToArray(global, plan_amount(text));
        is_exact &= d >= usage->scope.count || usage->scope.counters[d].is_exact;
        free(text);
    }
    if (!is_exact) {
        strings_add(&plan->guesses, "\"global\", the number of work-items, is a guess");
    }
    strings_add(&plan->guesses, "the driver chooses the work-group: to tune that, add \"local\" "
                                "with a knob for each dimension");
}

static void add_advice(const struct draft_study *study, struct draft_plan *plan, bool is_derived)
{
    const struct macro_survey *survey = &study->survey;
    if (survey->complaint) {
        strings_format(&plan->musts, "the source does not compile yet: %s", survey->complaint);
    }
    if (is_derived) {
        return;
    }
    if (survey->fixed.count) {
        char *names = strings_join(&survey->fixed, ", ");
        strings_format(&plan->guesses,
                       "to tune one of %s, put its #define inside #ifndef and add it to \"knobs\"",
                       names);
        free(names);
    } else if (!cJSON_GetObjectItem(plan->spec, "knobs")->child) {
        strings_add(&plan->guesses,
                    "there is nothing to tune yet: use a macro such as TILE in the source, "
                    "and add \"TILE\": [8, 16, 32] to \"knobs\"");
    }
}

char *study_json(const struct draft_study *study, const struct c_unit *unit, CXCursor entry)
{
    struct c_forest forest = {.unit = unit};
    const struct c_node *root = c_forest_add(&forest, entry);
    struct draft_plan plan = {.survey = &study->survey,
                              .call = caller_find(&forest, entry),
                              .spec = cJSON_CreateObject()};
    c_unit_close(c_forest_find_operators(&forest, unit->source.data));
    macro_survey_mark(&forest);
    kernel_usage_read(&plan.usage, &forest, root);
    add_build(study, &plan, entry);
    if (plan.call && unit->is_c) {
        add_setup(&plan, &forest);
    }
    plan_space(&plan);
    bool is_derived = unit->is_c && plan.usage.has_countable_loop &&
                      plan.known.count == plan.shape.count && c_unit_holds(unit, entry);
    if (is_derived) {
        cJSON_AddStringToObject(plan.spec, "schedule", "auto");
    }
    if (study->is_opencl) {
        add_grid(&plan);
    }
    plan_args(&plan);
    add_advice(study, &plan, is_derived);

    struct text out = {0};
    json_open(&out, NULL, '{');
    json_put_strings(&out, "musts", &plan.musts);
    json_put_strings(&out, "guesses", &plan.guesses);
    json_put_text(&out, "entry", study->entry);
    json_begin(&out, "spec");
    json_write(&out, plan.spec);
    json_close(&out, '}');
    cJSON_Delete(plan.spec);
    strings_clear(&plan.musts);
    strings_clear(&plan.guesses);
    shape_clear(&plan.shape);
    shape_clear(&plan.known);
    kernel_usage_clear(&plan.usage);
    c_forest_clear(&forest);
    return text_take(&out);
}
