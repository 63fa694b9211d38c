#include "results/formats/t4.h"

#include <strings.h>

#include "results/formats/format.h"
#include "results/formats/timestamp.h"
#include "schema/records/shape.h"

static const struct invalidity {
    const char *name;
    enum outcome_status status;
    bool breaks_constraints;
} invalidities[] = {
    {"correct", OUTCOME_OK, false},          {"timeout", OUTCOME_TIMEOUT, false},
    {"correctness", OUTCOME_WRONG, false},   {"runtime", OUTCOME_CRASH, false},
    {"compile", OUTCOME_BUILD_ERROR, false}, {"constraints", OUTCOME_BUILD_ERROR, true},
};

// A unit's first row is the one that we write.
static const struct spelling {
    const char *name;
    const char *symbol;
    enum time_unit unit;
} spellings[] = {
    {"milliseconds", "ms", UNIT_MILLISECONDS}, {"miliseconds", "msec", UNIT_MILLISECONDS},
    {"microseconds", "us", UNIT_MICROSECONDS}, {"microseconds", "µs", UNIT_MICROSECONDS},
    {"nanoseconds", "ns", UNIT_NANOSECONDS},   {"seconds", "s", UNIT_SECONDS},
};

const char *t4_invalidity(enum outcome_status status, bool breaks_constraints)
{
    for (size_t i = 0; i < COUNT_OF(invalidities); i++) {
        if (invalidities[i].status == status &&
            invalidities[i].breaks_constraints == breaks_constraints) {
            return invalidities[i].name;
        }
    }
    return "timeout";
}

static const struct spelling *spelling_of(enum time_unit unit)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (spellings[i].unit == unit) {
            return &spellings[i];
        }
    }
    return spellings;
}

const char *t4_unit_name(enum time_unit unit)
{
    return spelling_of(unit)->name;
}

const char *t4_unit_symbol(enum time_unit unit)
{
    return spelling_of(unit)->symbol;
}

bool t4_unit_parse(const char *name, enum time_unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(name, spellings[i].name) == 0 ||
            strcasecmp(name, spellings[i].symbol) == 0) {
            *unit = spellings[i].unit;
            return true;
        }
    }
    return false;
}

// Leaves `unit` alone, and clears `stated`, if the name is absent or empty.
static bool read_unit(const struct slice *slice, enum time_unit *unit, bool *stated,
                      struct error *err)
{
    char *name = format_name_of(slice);
    bool ok = !name || t4_unit_parse(name, unit) ||
              error_input(err, "unknown unit of time '%.40s'; use s, ms, us or ns", name);
    *stated = name != NULL;
    free(name);
    return ok;
}

// Only our own files name a shape.
static char *read_shape(const struct slice *object)
{
    struct error ignored;
    struct shape shape = {0};
    cJSON *tree = object ? json_parse(object->text, object->length, &ignored) : NULL;
    struct json root = json_root(tree);
    char *json = tree && shape_read(&shape, &root, &ignored) ? shape_json(&shape) : NULL;
    shape_clear(&shape);
    cJSON_Delete(tree);
    return json;
}

static bool read_header(struct header *header, struct error *err)
{
    const struct slice *metadata = slice_member(header->json, "metadata");
    const struct slice *unit = slice_member(metadata, "timeunit");
    header->subject = (struct subject){
        .kernel = format_name_of(slice_member(metadata, "kernel")),
        .device = format_name_of(slice_member(metadata, "device")),
        .shape = read_shape(slice_member(metadata, "shape")),
    };
    header->objective = (struct objective){format_name_of(slice_member(metadata, "objective")),
                                           slice_says(slice_member(metadata, "goal"), "maximize")};
    header->goal_stated = slice_member(metadata, "goal") != NULL;
    header->quotes_numbers = slice_says(slice_member(metadata, "autotuner"), "KTT");
    header->unit = UNIT_MILLISECONDS;
    header->once_per_result = xstrdup("invalidity");
    return read_unit(unit, &header->unit, &header->unit_stated, err);
}

static const struct slice *find_measurement(const struct slice *result, const char *name)
{
    const struct slice *measurements = slice_member(result, "measurements");
    SLICE_EACH(measurement, measurements)
    {
        if (slice_says(slice_member(measurement, "name"), name)) {
            return measurement;
        }
    }
    return NULL;
}

static bool read_status(struct entry *entry, struct error *err)
{
    const struct slice *name = slice_member(entry->json, "invalidity");
    for (size_t i = 0; i < COUNT_OF(invalidities); i++) {
        if (slice_says(name, invalidities[i].name)) {
            entry->status = invalidities[i].status;
            entry->breaks_constraints = invalidities[i].breaks_constraints;
            return true;
        }
    }
    return error_input(err, "'invalidity' must be correct, compile, runtime, timeout, correctness "
                            "or constraints");
}

// The measurement that holds the time, which for a failure may hold its name.
static const struct slice *find_time(struct entry *entry)
{
    const struct slice *bound =
        entry->status == OUTCOME_TIMEOUT ? find_measurement(entry->json, T4_LOWER_BOUND) : NULL;
    if (bound) {
        entry->status = OUTCOME_SLOW;
        return bound;
    }
    if (entry->objective && strcmp(entry->objective, "time") == 0) {
        return NULL; // A command of ours printed it, in a unit of its own.
    }
    const struct slice *time = find_measurement(entry->json, "time");
    return time ? time : find_measurement(entry->json, "TotalDuration");
}

static void read_metrics(struct entry *entry, const struct slice *time)
{
    const struct slice *measurements = slice_member(entry->json, "measurements");
    SLICE_EACH(measurement, measurements)
    {
        if (measurement != time) {
            entry_add_metric(entry, slice_member(measurement, "name"),
                             slice_member(measurement, "value"));
        }
    }
}

static bool read_times(const struct header *header, struct entry *entry, struct error *err)
{
    const struct slice *time = find_time(entry);
    const struct slice *value = slice_member(time, "value");
    read_metrics(entry, time);
    enum time_unit own_unit = header->unit;
    bool own_unit_stated;
    if (!read_unit(slice_member(time, "unit"), &own_unit, &own_unit_stated, err)) {
        return false;
    }
    const struct slice *ranked =
        entry->objective ? slice_member(find_measurement(entry->json, entry->objective), "value")
                         : NULL;
    entry->message =
        outcome_has_time(entry->status) ? NULL : format_name_of(ranked ? ranked : value);
    const struct slice *times = slice_member(entry->json, "times");
    const struct slice *build_time = slice_member(times, "compilation_time");
    enum time_unit unit = header->unit_stated ? header->unit : own_unit;
    entry->time = (struct timing){value, own_unit};
    entry->samples = (struct timing){slice_member(times, "runtimes"), unit};
    entry->build_time =
        (struct timing){build_time ? build_time : slice_member(times, "compilation"), unit};
    if (slice_is(value, SLICE_ARRAY)) {
        entry->samples = entry->time;
        entry->time.value = NULL;
    }
    entry->unit_assumed = outcome_has_time(entry->status) && (time || !entry->objective) &&
                          !header->unit_stated && !own_unit_stated;
    return true;
}

static bool decode(const struct header *header, struct entry *entry, struct error *err)
{
    const struct slice *configuration = slice_member(entry->json, "configuration");
    if (!slice_is(configuration, SLICE_OBJECT)) {
        return error_input(err, "the result has no 'configuration' object");
    }
    SLICE_EACH(value, configuration)
    {
        if (!header->quotes_numbers || value->kind != SLICE_STRING ||
            !entry_add_literal(entry, slice_key(value), value->text + 1, value->length - 2)) {
            entry_add_setting(entry, slice_key(value), value);
        }
    }
    if (!header->goal_stated) {
        free(entry->objective);
        entry->objective = format_objective_of(slice_member(entry->json, "objectives"));
    }
    entry->measured_at = timestamp_read(slice_member(entry->json, "timestamp"));
    return read_status(entry, err) && read_times(header, entry, err);
}

const struct format format_t4 = {
    .name = "t4",
    .title = "T4",
    .markers = (const char *const[]){"results", NULL},
    .header_keys = (const char *const[]){"metadata", NULL},
    .read_header = read_header,
    .decode = decode,
};
