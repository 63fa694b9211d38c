#include "space/spec/version.h"

#include <ctype.h>

#include "space/expr/expr.h"
#include "space/spec/audit.h"
#include "space/spec/schedule.h"

enum {
    AUDIT_TERMS_DIGITS = 16
};

// Each setting is hashed under its name, and only if it is given. So a key that a later release
// adds leaves the versions in users' stores as they are.
static void add_setting(struct hasher *version, const char *name, const char *value)
{
    if (value && *value) {
        hasher_add_text(version, name);
        hasher_add_text(version, value);
    }
}

static void add_words(struct hasher *version, const char *name, const struct strings *words)
{
    for (size_t i = 0; i < words->count; i++) {
        hasher_add_text(version, name);
        hasher_add_text(version, words->items[i]);
    }
}

static void add_json(struct hasher *version, const char *name, const cJSON *item)
{
    struct text text = {0};
    if (item) {
        json_write(&text, item);
    }
    add_setting(version, name, text.data);
    text_clear(&text);
}

static void add_formula(struct hasher *version, const char *name, const cJSON *formula)
{
    if (cJSON_IsArray(formula)) {
        add_json(version, name, formula);
    } else if (formula && cJSON_IsNumber(formula)) {
        add_setting(version, name, number_text(formula->valuedouble).text);
    } else if (formula) {
        struct text tight = {0};
        bool quoted = false;
        for (const char *at = formula->valuestring; *at; at++) {
            quoted ^= *at == '\'' || *at == '"';
            text_add_bytes(&tight, at, quoted || !isspace((unsigned char)*at));
        }
        add_setting(version, name, tight.data);
        text_clear(&tight);
    }
}

static void add_formulas(struct hasher *version, const struct json *object, const char *key)
{
    struct json list = json_member(object, key);
    JSON_EACH(formula, &list) {
        add_formula(version, key, formula.item);
    }
}

// A reference that is only a file's name says nothing of them.
static void add_launches(struct hasher *version, const struct json *root, const char *key)
{
    const cJSON *value = json_member(root, key).item;
    if (value && value->child) {
        struct text text = {0};
        json_write(&text, value);
        add_setting(version, key, text.data);
        text_clear(&text);
    }
}

static void add_arg(struct hasher *version, const struct spec_arg *arg, const struct json *object)
{
    static const char *const formula_keys[] = {"size", "value", "fill", "expected_fill"};
    add_setting(version, "arg", arg->name);
    add_setting(version, "type", arg->layout.name);
    add_json(version, "fields", json_member(object, "fields").item);
    add_setting(version, "type_knob", arg->type_knob);
    add_setting(version, "coarsest", arg->type_knob ? element_infos[arg->coarsest].name : NULL);
    add_setting(version, "into", arg->into);
    add_setting(version, "role", number_text(arg->role).text);
    for (size_t i = 0; i < COUNT_OF(formula_keys); i++) {
        add_formula(version, formula_keys[i], json_member(object, formula_keys[i]).item);
    }
    add_formulas(version, object, "range");
    add_setting(version, "memory", arg->memory ? number_text(arg->memory).text : NULL);
    add_setting(version, "rtol", arg->rtol < 0 ? NULL : number_text(arg->rtol).text);
    add_setting(version, "atol", arg->atol < 0 ? NULL : number_text(arg->atol).text);
    add_setting(version, "align", arg->align ? number_text(arg->align).text : NULL);
    add_setting(version, "partial", arg->partial ? "true" : NULL);
    add_setting(version, "redraw", arg->redraws ? "true" : NULL);
    add_setting(version, "returned", arg->is_returned ? "true" : NULL);
}

// Limits are left out: they change which trial wins, and no trial.
static void add_goal(struct hasher *version, const struct spec_goal *goal)
{
    add_setting(version, "objective", goal->objective.name);
    add_setting(version, "objective.pattern", goal->objective.pattern);
    add_setting(version, "goal", goal->maximize ? "maximize" : NULL);
    for (size_t i = 0; i < goal->metric_count; i++) {
        add_setting(version, "metric", goal->metrics[i].name);
        add_setting(version, "metric.pattern", goal->metrics[i].pattern);
    }
}

static void add_command(struct hasher *version, const struct spec *spec)
{
    const struct spec_command *command = spec->steps;
    add_words(version, "build", &command->build);
    add_words(version, "run", &command->run);
    add_words(version, "check", &command->check);
    add_words(version, "env", &command->environment);
    add_words(version, "templates", &command->rendered);
    add_words(version, "outputs", &command->outputs);
    if (!spec->command) {
        return;
    }
    add_goal(version, &spec->goal);
    add_setting(version, "checksum", command->checksum.name);
    add_setting(version, "checksum.pattern", command->checksum.pattern);
    add_setting(version, "expected", command->expected);
}

struct digest_hex spec_audit_terms(const struct spec *spec, const struct space *space)
{
    if (spec->command) {
        return (struct digest_hex){""};
    }
    struct json root = json_root(spec->document);
    struct json constraints = json_member(&root, "constraints");
    const struct shape *shape = &spec->shapes[0].shape;
    struct hasher *terms = hasher_new();
    JSON_EACH(constraint, &constraints) {
        bool is_on_shape = false;
        for (size_t i = 0; i < shape->count; i++) {
            is_on_shape |=
                expr_mentions(cJSON_GetStringValue(constraint.item), shape->variables[i].name);
        }
        add_formula(terms, "constraint", is_on_shape ? constraint.item : NULL);
    }
    add_setting(terms, "samples", spec->samples);
    add_setting(terms, "complete", spec->constraints_complete ? "true" : NULL);
    uint32_t *config = space_config_new(space);
    space_stated_default(space, config);
    char *stated = space_config_json(space, config);
    add_setting(terms, "default", stated);
    free(stated);
    free(config);
    const struct digest digest = hasher_finish(terms);
    struct digest_hex hex = digest_hex(&digest);
    hex.text[AUDIT_TERMS_DIGITS] = '\0';
    return hex;
}

void version_add_settings(struct hasher *version, const struct spec *spec)
{
    struct json root = json_root(spec->document);
    struct json args = json_member(&root, "args");
    add_setting(version, "language", spec->language);
    add_setting(version, "entry", spec->command ? NULL : spec->instance);
    add_setting(version, "macro_prefix", spec->macro_prefix);
    add_words(version, "flags", &spec->flags);
    add_words(version, "generate", &spec->generate);
    add_setting(version, "schedule", schedule_version(spec));
    add_setting(version, "reorder_sums", spec->reorder_sums ? NULL : "false");
    add_formula(version, "threads", json_member(&root, "threads").item);
    add_formulas(version, &root, "global");
    add_formulas(version, &root, "local");
    add_launches(version, &root, "launches");
    add_launches(version, &root, "reference");
    add_setting(version, "cache", spec->cold_cache ? "cold" : NULL);
    add_setting(version, "reentrant", spec->reentrant ? NULL : "false");
    for (size_t i = 0; spec->shares_winner && i < spec->shape_count; i++) {
        char *shape = shape_text(&spec->shapes[i].shape);
        add_setting(version, "shared", shape);
        add_setting(version, "weight", number_text(spec->shapes[i].weight).text);
        free(shape);
    }
    JSON_EACH(object, &args) {
        add_arg(version, &spec->args[object.index], &object);
    }
    if (spec->steps) {
        add_command(version, spec);
    } else {
        add_goal(version, &spec->goal);
    }
}
