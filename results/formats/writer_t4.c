// T4, a result a line. Its metadata also names the kernel, device and shape, for reading it back.
#include <math.h>

#include "base/json.h"
#include "results/formats/t4.h"
#include "results/formats/timestamp.h"
#include "results/formats/writer.h"

static void add_header(const struct task_record *task, enum time_unit unit, struct text *line)
{
    json_open(line, NULL, '{');
    json_put_text(line, "schema_version", "1.0.0");
    text_add(line, ",\n");
    json_open(line, "metadata", '{');
    json_put_text(line, "timeunit", t4_unit_name(unit));
    json_put_text(line, "kernel", task->kernel);
    json_put_text(line, "device", task->device);
    json_put_raw(line, "shape", task->shape);
    if (task->objective.name) {
        json_put_text(line, "objective", task->objective.name);
        json_put_text(line, "goal", task->objective.maximize ? "maximize" : "minimize");
    }
    text_add(line, "},\n");
    json_open(line, "results", '[');
    text_add(line, "\n");
}

// From the file's own digits, so that a time comes back as it went in.
static void add_imported_runtimes(const struct entry *entry, enum time_unit unit, struct text *line)
{
    int shift = (int)entry->samples.unit - (int)unit;
    SLICE_EACH(sample, entry->samples.value)
    {
        double value = slice_quantity(sample, shift);
        if (isfinite(value) && shift == 0 && sample->kind == SLICE_NUMBER) {
            json_begin(line, NULL);
            slice_write_compact(line, sample);
        } else if (isfinite(value)) {
            json_put_number(line, NULL, value);
        }
    }
}

static void add_times(const struct exported_result *result, enum time_unit unit, struct text *line)
{
    const struct outcome *outcome = &result->trial->outcome;
    const struct entry *entry = result->original ? &result->original->entry : NULL;
    double unit_ns = pow(10, unit);
    json_open(line, "times", '{');
    json_put_number(line, "compilation_time",
                    entry ? timing_value(&entry->build_time, unit)
                          : result->trial->build_ms * (1e6 / unit_ns));
    json_open(line, "runtimes", '[');
    if (entry) {
        add_imported_runtimes(entry, unit, line);
    } else if (outcome->status == OUTCOME_OK && !result->task->objective.name) {
        for (size_t i = 0; i < outcome->sample_count; i++) {
            json_put_number(line, NULL, outcome->samples[i] / unit_ns);
        }
    }
    text_add(line, "]}");
}

static void add_measurement(const char *name, double value, const char *unit, struct text *line)
{
    json_open(line, NULL, '{');
    json_put_text(line, "name", name);
    json_put_number(line, "value", value);
    json_put_text(line, "unit", unit);
    json_close(line, '}');
}

// The objective comes first.
static void add_values(const struct exported_result *result, enum time_unit unit, struct text *line)
{
    const struct outcome *outcome = &result->trial->outcome;
    const char *objective = result->task->objective.name;
    struct strings names = {0};
    strings_add(&names, objective ? objective : "time");
    metrics_names(outcome->metrics, &names);
    if (outcome->time_ns > 0) {
        strings_add_unique(&names, "time");
    }
    for (size_t i = 0; i < names.count; i++) {
        double value = metrics_get(outcome->metrics, names.items[i]);
        if (!isnan(value) && (i > 0 || objective)) {
            add_measurement(names.items[i], value, "", line);
        } else {
            add_measurement(outcome->status == OUTCOME_SLOW ? T4_LOWER_BOUND : "time",
                            result->original ? entry_time(&result->original->entry, unit)
                                             : outcome->time_ns / pow(10, unit),
                            t4_unit_symbol(unit), line);
        }
    }
    strings_clear(&names);
}

static void add_measurements(const struct exported_result *result, enum time_unit unit,
                             struct text *line)
{
    const struct outcome *outcome = &result->trial->outcome;
    const char *name = result->task->objective.name ? result->task->objective.name : "time";
    json_put_strings(line, "objectives", &(struct strings){(char **)&name, 1});
    json_open(line, "measurements", '[');
    if (outcome_has_time(outcome->status)) {
        add_values(result, unit, line);
    } else {
        json_open(line, NULL, '{');
        json_put_text(line, "name", name);
        json_put_text(line, "value",
                      outcome->message ? outcome->message : outcome_status_name(outcome->status));
        json_put_text(line, "unit", "");
        json_close(line, '}');
    }
    json_close(line, ']');
}

static void add_result(const struct exported_result *result, enum time_unit unit, struct text *line)
{
    const struct trial_record *trial = result->trial;
    const struct entry *entry = result->original ? &result->original->entry : NULL;
    json_open(line, NULL, '{');
    if (trial->measured_at > 0) {
        json_put_text(line, "timestamp", timestamp_text(trial->measured_at).text);
    }
    json_put_raw(line, "configuration", trial->config);
    add_times(result, unit, line);
    json_put_text(line, "invalidity",
                  t4_invalidity(trial->outcome.status, entry && entry->breaks_constraints));
    json_put_integer(line, "correctness", trial->outcome.status == OUTCOME_OK);
    if (result->audited) {
        json_put_bool(line, "audited", true);
    }
    add_measurements(result, unit, line);
    json_close(line, '}');
}

// The state is the file's unit of time.
static void write_result(void *state, const struct exported_result *result, struct text *line)
{
    enum time_unit *unit = state;
    const struct original *original = result->original;
    const struct entry *entry =
        original && original->format == &format_t4 ? &original->entry : NULL;
    if (result->is_first) {
        *unit = entry ? entry->samples.unit : UNIT_MILLISECONDS;
        add_header(result->task, *unit, line);
    } else {
        text_add(line, ",\n");
    }
    if (entry && entry->samples.unit == *unit && t4_fits_schema(entry)) {
        slice_write_compact(line, entry->json);
    } else {
        add_result(result, *unit, line);
    }
}

const struct writer_ops writer_t4 = {
    .name = "t4",
    .holds_one_task = true,
    .needs_originals = true,
    .ending = "\n]}\n",
    .state_size = sizeof(enum time_unit),
    .write = write_result,
};
