#include "space/spec/schedule.h"

#include <strings.h>

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_of(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(member(object, key));
}

static cJSON *analyses_of(const cJSON *document)
{
    return member(member(document, "schedule"), "analyses");
}

// The spec's own flags follow these, and so override them.
static void add_flags(struct spec *spec, bool has_own)
{
    struct strings flags = {0};
    strings_add(&flags, "-ffp-contract=fast");
    strings_add(&flags, "-fno-math-errno"); // Or square roots are not vectorised.
    strings_add(&flags, FLAG_VECTOR_WIDTH "512");
    if (!has_own) {
        strings_add(&flags, "-march=native");
    }
    strings_add_all(&flags, &spec->flags);
    strings_clear(&spec->flags);
    spec->flags = flags;
}

bool schedule_read(struct spec *spec, const struct json *root, struct error *err)
{
    struct json schedule = json_member(root, "schedule");
    struct json reorder = json_member(root, "reorder_sums");
    spec->reorder_sums = true;
    if (!schedule.item) {
        return !reorder.item || json_error(&reorder, err, "this needs \"schedule\": \"auto\"");
    }
    const char *word = cJSON_GetStringValue(schedule.item);
    if (word ? strcasecmp(word, "auto") != 0
             : !schedule_version(spec) || !schedule_source(spec) ||
                   !cJSON_IsArray(analyses_of(spec->document))) {
        return json_error(&schedule, err, "expected \"auto\"");
    }
    if (strcmp(spec->language, "c") != 0 || !spec->sources.count || spec->generate.count) {
        return json_error(&schedule, err,
                          "schedules are derived from a \"source\" in C, with no \"generate\"");
    }
    spec->is_derived = true;
    add_flags(spec, json_member(root, "flags").item != NULL);
    return json_get_bool(&reorder, &spec->reorder_sums, err);
}

const char *schedule_version(const struct spec *spec)
{
    return text_of(member(spec->document, "schedule"), "version");
}

const char *schedule_source(const struct spec *spec)
{
    const char *source = text_of(member(spec->document, "schedule"), "source");
    return source && strings_contain(&spec->sources, source) ? source : NULL;
}

static bool serves(const cJSON *analysis, const struct shape *shape)
{
    struct shape macros = {0};
    struct json object = json_root(member(analysis, "macros"));
    bool same = shape_read(&macros, &object, &(struct error){0}) && shape_includes(shape, &macros);
    shape_clear(&macros);
    return same;
}

bool schedule_find(const struct spec *spec, const struct shape *shape, struct analysis *out)
{
    const cJSON *analyses = analyses_of(spec->document);
    const cJSON *first = analyses ? analyses->child : NULL;
    const cJSON *match = first;
    while (match && !serves(match, shape)) {
        match = match->next;
    }
    const cJSON *found = match ? match : first;
    *out = (struct analysis){
        .knobs = member(found, "knobs"),
        .constraints = member(found, "constraints"),
        .notes = member(found, "notes"),
        .plan = member(found, "plan"),
        .description = text_of(found, "description"),
        .reorders = cJSON_IsTrue(member(found, "reorders")),
        .operations = text_of(found, "operations"),
        .footprint = text_of(found, "footprint"),
        .repeats = member(found, "repeats"),
    };
    return match != NULL;
}

bool schedule_has_knobs(const struct spec *spec)
{
    struct json analyses = json_root(analyses_of(spec->document));
    JSON_EACH(analysis, &analyses) {
        if (cJSON_GetArraySize(member(analysis.item, "knobs")) > 0) {
            return true;
        }
    }
    return false;
}

void schedule_add(struct spec *spec, const char *source, const struct shape *macros, cJSON *found)
{
    if (!schedule_version(spec)) {
        const char *version = text_of(found, "version");
        cJSON *schedule = cJSON_CreateObject();
        cJSON_AddStringToObject(schedule, "version", version ? version : "");
        cJSON_AddStringToObject(schedule, "source", source);
        cJSON_AddArrayToObject(schedule, "analyses");
        cJSON_ReplaceItemInObjectCaseSensitive(spec->document, "schedule", schedule);
    }
    cJSON *values = cJSON_AddObjectToObject(found, "macros");
    for (size_t i = 0; i < macros->count; i++) {
        cJSON_AddNumberToObject(values, macros->variables[i].name,
                                (double)macros->variables[i].value);
    }
    cJSON_AddItemToArray(analyses_of(spec->document), found);
    spec->is_in_memory = true;
}

// A lone constraint needs no list.
static void add_constraints(cJSON *list, const cJSON *more)
{
    bool is_list = more && cJSON_IsArray(more);
    for (const cJSON *item = is_list ? more->child : more; item;
         item = is_list ? item->next : NULL) {
        cJSON_AddItemReferenceToArray(list, (cJSON *)item);
    }
}

static void add_knobs(cJSON *knobs, const cJSON *more)
{
    for (cJSON *knob = more && cJSON_IsObject(more) ? more->child : NULL; knob; knob = knob->next) {
        cJSON_AddItemReferenceToObject(knobs, knob->string, knob);
    }
}

cJSON *schedule_space_document(const struct spec *spec, const struct shape *shape)
{
    struct analysis analysis;
    schedule_find(spec, shape, &analysis);
    cJSON *document = cJSON_CreateObject();
    cJSON *own = member(spec->document, "knobs");
    if (own && !cJSON_IsObject(own)) {
        cJSON_AddItemReferenceToObject(document, "knobs", own);
        return document;
    }
    cJSON *knobs = cJSON_AddObjectToObject(document, "knobs");
    add_knobs(knobs, own);
    add_knobs(knobs, analysis.knobs);
    cJSON *constraints = cJSON_AddArrayToObject(document, "constraints");
    add_constraints(constraints, member(spec->document, "constraints"));
    add_constraints(constraints, analysis.constraints);
    cJSON_AddItemReferenceToObject(document, "default", member(spec->document, "default"));
    return document;
}

size_t schedule_own_knob_count(const struct spec *spec)
{
    return cJSON_GetArraySize(member(spec->document, "knobs"));
}

char *schedule_source_request(const struct problem *problem, const uint32_t *config,
                              struct error *err)
{
    struct analysis analysis;
    if (!schedule_find(problem->spec, &problem->shape, &analysis) || !analysis.plan) {
        error_set(err, ERROR_INPUT, "the loops have not been analysed on this shape");
        return NULL;
    }
    char *text = space_config_json(problem->space, config);
    cJSON *values = json_parse(text, strlen(text), err);
    for (size_t i = 0; i < schedule_own_knob_count(problem->spec); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(values, space_knob_name(problem->space, i));
    }
    struct text request = {0};
    json_open(&request, NULL, '{');
    json_begin(&request, "config");
    json_write(&request, values);
    json_begin(&request, "plan");
    json_write(&request, analysis.plan);
    json_close(&request, '}');
    cJSON_Delete(values);
    free(text);
    return text_take(&request);
}

void spec_write_stored(const struct spec *spec, struct text *out)
{
    cJSON *copy = spec->is_derived ? cJSON_Duplicate(spec->document, true) : NULL;
    const cJSON *analyses = analyses_of(copy);
    for (cJSON *analysis = analyses ? analyses->child : NULL; analysis; analysis = analysis->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(analysis, "plan");
    }
    json_write(out, copy ? copy : spec->document);
    cJSON_Delete(copy);
}
