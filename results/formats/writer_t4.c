// T4, a result a line. Its metadata also names the kernel, device and shape, for reading it back.
#include <math.h>

#include "base/json.h"
#include "results/formats/t4.h"
#include "results/formats/timestamp.h"
#include "results/formats/writer.h"

struct t4_writer {
    FILE *out;
    bool started;
    enum time_unit unit;
    struct text line;
};

// A result's figures, in the file's unit.
struct figures {
    double time;
    double build_time;
    struct text samples; // Separated by commas.
};

static void *open_t4(FILE *out)
{
    struct t4_writer *writer = xcalloc(1, sizeof *writer);
    writer->out = out;
    return writer;
}

static bool came_from_t4(const struct exported_result *result)
{
    return result->original && result->original->format == &format_t4;
}

static void add_header(struct t4_writer *writer, const struct exported_result *first)
{
    struct text *line = &writer->line;
    writer->unit = came_from_t4(first) ? first->original->entry.samples.unit : UNIT_MILLISECONDS;
    json_open(line, NULL, '{');
    json_put_text(line, "schema_version", "1.0.0");
    text_add(line, ",\n");
    json_open(line, "metadata", '{');
    json_put_text(line, "timeunit", t4_unit_name(writer->unit));
    json_put_text(line, "kernel", first->task->kernel);
    json_put_text(line, "device", first->task->device);
    json_put_raw(line, "shape", first->task->shape);
    text_add(line, "},\n");
    json_open(line, "results", '[');
    text_add(line, "\n");
}

// From the file's own digits, so that a time comes back as it went in.
static struct figures imported_figures(const struct entry *entry, enum time_unit unit)
{
    struct figures figures = {
        .time = outcome_has_time(entry->status) ? entry_time(entry, unit) : 0,
        .build_time = timing_value(&entry->build_time, unit),
    };
    int shift = (int)entry->samples.unit - (int)unit;
    SLICE_EACH(sample, entry->samples.value)
    {
        double value = slice_quantity(sample, shift);
        if (isfinite(value) && shift == 0 && sample->kind == SLICE_NUMBER) {
            json_begin(&figures.samples, NULL);
            slice_write_compact(&figures.samples, sample);
        } else if (isfinite(value)) {
            json_put_number(&figures.samples, NULL, value);
        }
    }
    return figures;
}

static struct figures own_figures(const struct exported_result *result, enum time_unit unit)
{
    const struct task_record *task = result->task;
    const struct trial_record *trial = result->trial;
    const struct outcome *outcome = &trial->outcome;
    double unit_ns = pow(10, unit);
    struct figures figures = {
        .time = outcome_value(outcome, task->objective) / (task->objective.name ? 1 : unit_ns),
        .build_time = trial->build_ms * (1e6 / unit_ns),
    };
    bool has_runtimes = outcome->status == OUTCOME_OK && !task->objective.name;
    for (size_t i = 0; has_runtimes && i < outcome->sample_count; i++) {
        json_put_number(&figures.samples, NULL, outcome->samples[i] / unit_ns);
    }
    return figures;
}

static void add_measurement(struct t4_writer *writer, const struct exported_result *result,
                            double time)
{
    struct text *line = &writer->line;
    const struct outcome *outcome = &result->trial->outcome;
    const char *objective = result->task->objective.name;
    const char *name = objective ? objective : "time";
    const char *failure =
        outcome->message ? outcome->message : outcome_status_name(outcome->status);
    bool has_value = outcome_has_time(outcome->status);
    json_put_strings(line, "objectives", &(struct strings){(char **)&name, 1});
    json_open(line, "measurements", '[');
    json_open(line, NULL, '{');
    json_put_text(line, "name", outcome->status == OUTCOME_SLOW ? T4_LOWER_BOUND : name);
    if (has_value) {
        json_put_number(line, "value", time);
    } else {
        json_put_text(line, "value", failure);
    }
    json_put_text(line, "unit", has_value && !objective ? t4_unit_symbol(writer->unit) : "");
    text_add(line, "}]");
}

static void add_result(struct t4_writer *writer, const struct exported_result *result)
{
    const struct trial_record *trial = result->trial;
    const struct entry *entry = result->original ? &result->original->entry : NULL;
    struct figures figures =
        entry ? imported_figures(entry, writer->unit) : own_figures(result, writer->unit);
    struct text *line = &writer->line;
    json_open(line, NULL, '{');
    if (trial->measured_at > 0) {
        json_put_text(line, "timestamp", timestamp_text(trial->measured_at).text);
    }
    json_put_raw(line, "configuration", trial->config);
    json_open(line, "times", '{');
    json_put_number(line, "compilation_time", figures.build_time);
    json_open(line, "runtimes", '[');
    text_add_bytes(line, figures.samples.data, figures.samples.length);
    text_clear(&figures.samples);
    text_add(line, "]}");
    json_put_text(line, "invalidity",
                  t4_invalidity(trial->outcome.status, entry && entry->breaks_constraints));
    json_put_integer(line, "correctness", trial->outcome.status == OUTCOME_OK);
    if (result->audited) {
        json_put_bool(line, "audited", true);
    }
    add_measurement(writer, result, figures.time);
    json_close(line, '}');
}

static void write_result(void *state, const struct exported_result *result)
{
    struct t4_writer *writer = state;
    writer->line.length = 0;
    if (writer->started) {
        text_add(&writer->line, ",\n");
    } else {
        add_header(writer, result);
        writer->started = true;
    }
    const struct entry *entry = came_from_t4(result) ? &result->original->entry : NULL;
    if (entry && entry->samples.unit == writer->unit && t4_fits_schema(entry)) {
        slice_write_compact(&writer->line, entry->json);
    } else {
        add_result(writer, result);
    }
    fwrite(writer->line.data, 1, writer->line.length, writer->out);
}

static void close_t4(void *state)
{
    struct t4_writer *writer = state;
    if (writer->started) {
        fputs("\n]}\n", writer->out);
    }
    text_clear(&writer->line);
    free(writer);
}

const struct writer_ops writer_t4 = {
    .name = "t4",
    .holds_one_task = true,
    .needs_originals = true,
    .open = open_t4,
    .write = write_result,
    .close = close_t4,
};
