#include "space/spec/objective.h"

#include <regex.h>

#include "space/spec/spec.h"
#include "space/spec/values.h"

enum {
    MOST_METRICS = 64,
    MOST_LIMITS = 64,
};

static bool check_pattern(const struct json *object, const char *pattern, struct error *err)
{
    struct json value = json_member(object, "pattern");
    regex_t compiled;
    char why[200];
    int fault = regcomp(&compiled, pattern, REG_EXTENDED);
    if (fault) {
        regerror(fault, &compiled, why, sizeof why);
        return json_error(&value, err, "%s", why);
    }
    size_t groups = compiled.re_nsub;
    regfree(&compiled);
    if (strstr(pattern, "\\d")) {
        return json_error(&value, err, "a POSIX expression has no \\d: write [0-9]");
    }
    return groups > 0 || json_error(&value, err, "put the value's part in (brackets)");
}

bool reading_read(const struct json *value, const char *const *keys, struct spec_reading *out,
                  struct error *err)
{
    if (!cJSON_IsObject(value->item)) {
        const char *name = NULL;
        bool ok = json_get_text(value, &name, err);
        out->name = xstrdup(name);
        return ok && (!name || *name || json_error(value, err, "this cannot be empty"));
    }
    out->name = xstrdup(value->key);
    return json_expect_object(value, keys, err) && value_text(value, "name", &out->name, err) &&
           (out->name || json_error(value, err, "this needs a \"name\"")) &&
           value_text(value, "pattern", &out->pattern, err) &&
           (!out->pattern || check_pattern(value, out->pattern, err));
}

void reading_clear(struct spec_reading *reading)
{
    free(reading->name);
    free(reading->pattern);
}

// A kernel's check may report any number, and which is known only once it has run.
static bool check_metric(const struct spec *spec, const char *name, struct error *err)
{
    const struct spec_goal *goal = &spec->goal;
    struct strings known = {0};
    strings_add(&known, "time");
    if (!spec->command) {
        strings_add(&known, METRIC_ERROR);
    } else if (goal->objective.name) {
        strings_add(&known, goal->objective.name);
    }
    if (spec_backend(spec)->id == BACKEND_CPU) {
        strings_add(&known, METRIC_CODE_SIZE);
    }
    for (size_t i = 0; i < goal->metric_count; i++) {
        strings_add(&known, goal->metrics[i].name);
    }
    bool has_check = !spec->command && cJSON_GetObjectItemCaseSensitive(spec->document, "check");
    bool ok = has_check || strings_contain(&known, name);
    if (!ok) {
        char *list = strings_join(&known, ", ");
        error_set(err, ERROR_INPUT, "there is no metric '%.80s', only %s. %s", name, list,
                  spec->command ? "List in \"metrics\" the numbers that the command prints"
                                : "A \"check\" can report others");
        free(list);
    }
    strings_clear(&known);
    return ok;
}

static bool read_objective(struct spec *spec, const struct json *root, struct error *err)
{
    static const char *const keys[] = {"pattern", "name", "goal", NULL};
    static const char *const goals[] = {"minimize", "maximize", "minimise", "maximise", NULL};
    struct spec_reading *objective = &spec->goal.objective;
    struct json value = json_member(root, "objective");
    size_t goal = 0;
    if (!reading_read(&value, spec->command ? keys : keys + 1, objective, err) ||
        !value_choice(&value, "goal", goals, &goal, err)) {
        return false;
    }
    spec->goal.maximize = goal % 2;
    if (objective->name && strcmp(objective->name, "time") == 0 &&
        (cJSON_IsString(value.item) || !spec->command)) {
        xstrset(&objective->name, NULL);
        return !spec->goal.maximize || json_error(&value, err, "time cannot be maximised");
    }
    return true;
}

static bool read_metric(struct spec_goal *goal, const struct json *value, struct error *err)
{
    static const char *const keys[] = {"name", "pattern", NULL};
    struct spec_reading *metric = ARRAY_PUSH(goal->metrics, goal->metric_count);
    if (!reading_read(value, keys, metric, err)) {
        return false;
    }
    for (const struct spec_reading *other = goal->metrics; other < metric; other++) {
        if (strcmp(other->name, metric->name) == 0) {
            return json_error(value, err, "'%.80s' is listed twice", metric->name);
        }
    }
    return goal->metric_count <= MOST_METRICS ||
           json_error(value, err, "a command can have at most %d metrics", MOST_METRICS);
}

static bool read_metrics(struct spec *spec, const struct json *root, struct error *err)
{
    struct json list = json_member(root, "metrics");
    if (list.item && !spec->command) {
        return json_error(&list, err,
                          "this is for a command: a kernel's \"check\" reports its numbers");
    }
    if (list.item && !cJSON_IsArray(list.item)) {
        return read_metric(&spec->goal, &list, err);
    }
    JSON_EACH(value, &list) {
        if (!read_metric(&spec->goal, &value, err)) {
            return false;
        }
    }
    return true;
}

static bool read_limits(struct spec *spec, const struct json *root, struct error *err)
{
    struct strings *limits = &spec->goal.limits;
    return value_strings(root, "limits", limits, err) &&
           (limits->count <= MOST_LIMITS ||
            error_input(err, "limits: there can be at most %d", MOST_LIMITS));
}

bool goal_check(const struct spec *spec, struct error *err)
{
    const struct strings *limits = &spec->goal.limits;
    const char *objective = spec->goal.objective.name;
    bool ok = !objective || check_metric(spec, objective, err) || error_wrap(err, "objective");
    for (size_t i = 0; ok && i < limits->count; i++) {
        struct strings names = {0};
        ok = limit_metrics(limits->items[i], &spec->shapes[0].shape, &names, err);
        for (size_t j = 0; ok && j < names.count; j++) {
            ok = check_metric(spec, names.items[j], err);
        }
        ok = ok || error_wrap(err, "limits[%zu]", i);
        strings_clear(&names);
    }
    return ok;
}

bool goal_read(struct spec *spec, const struct json *root, struct error *err)
{
    return read_metrics(spec, root, err) && read_objective(spec, root, err) &&
           read_limits(spec, root, err);
}

void goal_clear(struct spec_goal *goal)
{
    reading_clear(&goal->objective);
    for (size_t i = 0; i < goal->metric_count; i++) {
        reading_clear(&goal->metrics[i]);
    }
    free(goal->metrics);
    strings_clear(&goal->limits);
}

struct objective spec_objective(const struct spec *spec)
{
    return (struct objective){spec->goal.objective.name, spec->goal.maximize};
}

struct metric_limits spec_limits(const struct spec *spec, const struct shape *shape)
{
    return (struct metric_limits){spec ? &spec->goal.limits : NULL, shape};
}

bool spec_has_trade_offs(const struct spec *spec)
{
    return spec->goal.limits.count > 0 || spec->goal.metric_count > 0;
}
