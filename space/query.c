// What a space says of its knobs, and of one configuration.
#include "space/layout.h"

size_t space_knob_count(const struct space *space)
{
    return space->knob_count;
}

const char *space_knob_name(const struct space *space, size_t knob)
{
    return space->knobs[knob].variable.name;
}

uint32_t space_choice_count(const struct space *space, size_t knob)
{
    return space->knobs[knob].variable.count;
}

const struct knob *space_find_knob(const struct space *space, const char *name)
{
    for (size_t low = 0, high = space->knob_count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct knob *knob = &space->knobs[space->by_name[middle]];
        int order = strcmp(name, knob->variable.name);
        if (order == 0) {
            return knob;
        }
        low = order > 0 ? middle + 1 : low;
        high = order < 0 ? middle : high;
    }
    return NULL;
}

const struct knob *space_require_knob(const struct space *space, const char *name,
                                      struct error *err)
{
    const struct knob *knob = space_find_knob(space, name);
    if (!knob) {
        struct suggestion suggestion = {.typed = name};
        for (size_t i = 0; i < space->knob_count; i++) {
            suggestion_offer(&suggestion, space_knob_name(space, i));
        }
        error_set(err, ERROR_INPUT, "unknown knob '%.80s'%s", name,
                  suggestion_text(&suggestion).text);
    }
    return knob;
}

const struct feature *space_features(const struct space *space, size_t *count)
{
    *count = space->feature_count;
    return space->features;
}

size_t space_choice_features(const struct space *space, size_t knob, uint32_t choice, double *out)
{
    space->knobs[knob].ops->features(&space->knobs[knob], choice, out);
    return space->knobs[knob].feature_count;
}

bool space_knob_active(const struct space *space, const uint32_t *config, size_t knob)
{
    const struct expr *when = space->knobs[knob].when;
    return !when || value_is_true(node_try(when->root, config));
}

void space_make_canonical(const struct space *space, uint32_t *config)
{
    for (size_t i = 0; i < space->conditional_count; i++) {
        uint32_t knob = space->conditional[i];
        if (config[knob] && !space_knob_active(space, config, knob)) {
            config[knob] = 0;
        }
    }
}

bool space_allows(const struct space *space, const uint32_t *config)
{
    if (space->restricted) {
        return map_find(&space->listed_set, config, space_config_size(space)) != NULL;
    }
    for (size_t i = 0; i < space->rule_count; i++) {
        if (!value_is_true(node_try(space->rules[i].test, config))) {
            return false;
        }
    }
    return true;
}

void rule_name(const struct space *space, const struct rule *rule, struct text *out)
{
    if (rule->unless) {
        text_format(out, "knobs.%s.when", rule->unless->variable.name);
    } else {
        text_format(out, "constraints[%td]", rule - space->rules);
    }
}

bool rule_blame(const struct space *space, const struct rule *rule, struct value result,
                struct error *err)
{
    struct text name = {0};
    rule_name(space, rule, &name);
    if (result.kind == VALUE_FAULT) {
        expr_blame(rule->expr, result, err);
        error_prefix(err, "%s", name.data);
    } else if (rule->unless) {
        error_set(err, ERROR_INPUT, "%s takes its first value unless %s",
                  rule->unless->variable.name, rule->expr->text);
    } else {
        error_set(err, ERROR_INPUT, "%s does not hold: %s", name.data, rule->expr->text);
    }
    text_clear(&name);
    return false;
}

bool space_check(const struct space *space, const uint32_t *config, struct error *err)
{
    if (space->restricted) {
        return space_allows(space, config) || error_input(err, "it is not in the recording");
    }
    for (size_t i = 0; i < space->rule_count; i++) {
        struct value result = node_try(space->rules[i].test, config);
        if (!value_is_true(result)) {
            return rule_blame(space, &space->rules[i], result, err);
        }
    }
    return true;
}
