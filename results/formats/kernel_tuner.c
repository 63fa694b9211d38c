// Kernel Tuner's cache: a header, then one flat entry a configuration, with times in milliseconds.
#include <math.h>

#include "results/formats/kernel_tuner_key.h"
#include "results/formats/timestamp.h"
#include "schema/records/shape.h"

static const struct failure {
    const char *name;
    enum outcome_status status;
    bool breaks_constraints;
} failures[] = {
    {"InvalidConfig", OUTCOME_BUILD_ERROR, true},
    {"CompilationFailedConfig", OUTCOME_BUILD_ERROR, false},
    {"RuntimeFailedConfig", OUTCOME_CRASH, false},
    {"ErrorConfig", OUTCOME_CRASH, false},
};

// A size may also be an expression of the knobs, which says nothing about the problem.
static void add_size(struct shape *shape, size_t axis, const struct slice *size)
{
    double number = slice_quantity(size, 0);
    if (number == floor(number) && fabs(number) < 0x1p53) {
        char *name = xformat("size_%zu", axis);
        shape_set(shape, name, (int64_t)number);
        free(name);
    }
}

static char *read_shape(const struct slice *problem_size)
{
    struct shape shape = {0};
    size_t axis = 0;
    add_size(&shape, axis, problem_size);
    SLICE_EACH(size, problem_size)
    {
        add_size(&shape, axis++, size);
    }
    char *json = shape_json(&shape);
    shape_clear(&shape);
    return json;
}

static bool read_header(struct header *header, struct error *err)
{
    header->knobs = slice_member(header->json, "tune_params_keys");
    bool ok = slice_is(header->knobs, SLICE_ARRAY);
    SLICE_EACH(name, header->knobs)
    {
        ok = ok && name->kind == SLICE_STRING;
    }
    header->subject = (struct subject){
        .kernel = format_name_of(slice_member(header->json, "kernel_name")),
        .device = format_name_of(slice_member(header->json, "device_name")),
        .shape = read_shape(slice_member(header->json, "problem_size")),
    };
    header->objective.name = format_objective_of(slice_member(header->json, "objective"));
    header->once_per_result = slice_text(slice_element(header->knobs, 0));
    return ok || error_input(err, "the cache has no list of knobs' names in 'tune_params_keys'");
}

// Entries list their knobs first and in the header's order, so the search starts after `last`.
static const struct slice *find_knob(const struct slice *json, const struct slice *last,
                                     const struct slice *name)
{
    const struct slice *next = slice_next(json, last);
    if (next && slice_compare(slice_key(next), name) == 0) {
        return next;
    }
    char *key = slice_text(name);
    next = slice_member(json, key);
    free(key);
    return next;
}

// A failure stands in place of the objective, whichever that was, or under "__error__".
static void read_failure(struct entry *entry)
{
    SLICE_EACH(member, entry->json)
    {
        for (size_t i = 0; member->kind == SLICE_STRING && i < COUNT_OF(failures); i++) {
            if (slice_says(member, failures[i].name)) {
                entry_fail(entry, failures[i].status, failures[i].name);
                entry->breaks_constraints = failures[i].breaks_constraints;
                return;
            }
        }
    }
    char *unknown = format_name_of(slice_member(entry->json, "__error__"));
    if (unknown) {
        entry_fail(entry, OUTCOME_CRASH, unknown);
    }
    free(unknown);
}

static bool read_settings(const struct header *header, struct entry *entry, struct error *err)
{
    const struct slice *value = NULL;
    SLICE_EACH(name, header->knobs)
    {
        if (!(value = find_knob(entry->json, value, name))) {
            entry->setting_count = 0;
            entry->needs_key = true;
            return cache_key_read(header, entry) ||
                   error_input(err, "the entry lacks the knob %.*s", (int)name->length, name->text);
        }
        entry_add_setting(entry, name, value);
    }
    return true;
}

static bool is_metric(const struct entry *entry, const struct slice *name)
{
    static const char *const own_keys[] = {"time",           "compile_time",  "benchmark_time",
                                           "framework_time", "strategy_time", "verification_time",
                                           "timestamp"};
    for (size_t i = 0; i < entry->setting_count; i++) {
        if (name->length == entry->settings[i].name->length &&
            slice_compare(name, entry->settings[i].name) == 0) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(own_keys); i++) {
        if (slice_equals(name, own_keys[i])) {
            return entry->objective && slice_equals(name, entry->objective);
        }
    }
    return true;
}

static bool decode(const struct header *header, struct entry *entry, struct error *err)
{
    const struct slice *json = entry->json;
    if (!read_settings(header, entry, err)) {
        return false;
    }
    read_failure(entry);
    SLICE_EACH(member, json)
    {
        if (member->kind != SLICE_ARRAY && is_metric(entry, slice_key(member))) {
            entry_add_metric(entry, slice_key(member), member);
        }
    }
    entry->time = (struct timing){slice_member(json, "time"), UNIT_MILLISECONDS};
    entry->samples = (struct timing){slice_member(json, "times"), UNIT_MILLISECONDS};
    entry->build_time = (struct timing){slice_member(json, "compile_time"), UNIT_MILLISECONDS};
    entry->measured_at = timestamp_read(slice_member(json, "timestamp"));
    return true;
}

const struct format format_kernel_tuner = {
    .name = "kernel_tuner",
    .title = "Kernel Tuner",
    .markers = (const char *const[]){"cache", NULL},
    .header_keys = (const char *const[]){"device_name", "kernel_name", "problem_size",
                                         "tune_params_keys", NULL},
    .may_stay_open = true,
    .read_header = read_header,
    .decode = decode,
};
