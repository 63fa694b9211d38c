// CSV as RFC 4180 has it: a row a result, and a column for each knob of any of them.
#include "base/map.h"
#include "results/formats/timestamp.h"
#include "results/formats/writer.h"

static const char *const fixed_columns[] = {
    "task",    "kernel",   "version",     "device",  "shape",     "compiler", "status",
    "time_ns", "build_ms", "measured_at", "message", "objective", "value",
};

enum {
    OBJECTIVE_COLUMNS = 2 // The last ones, which are left out where all results are times.
};

struct csv_writer {
    bool has_objectives; // Some task ranks a printed number, and not a time.
    bool has_audits;     // If so, a last column says which results passed one.
    struct strings knobs;
    struct map knob_set;
    struct slices config;
};

static const struct slice *scan_config(struct csv_writer *writer,
                                       const struct exported_result *result)
{
    const char *stop;
    return slices_scan(&writer->config, result->trial->config, &stop) ? writer->config.items : NULL;
}

static void survey_knobs(void *state, const struct exported_result *result)
{
    struct csv_writer *writer = state;
    writer->has_objectives |= result->task->objective.name != NULL;
    writer->has_audits |= result->audited;
    const struct slice *config = scan_config(writer, result);
    SLICE_EACH(value, config)
    {
        const struct slice *name = slice_key(value);
        bool added;
        map_put(&writer->knob_set, name->text, name->length, &added);
        if (added) {
            strings_add_owned(&writer->knobs, slice_text(name));
        }
    }
}

// Each of these adds a cell and a comma.
static void add_plain(struct text *line, const char *cell)
{
    text_add(line, cell);
    text_add(line, ",");
}

// A spreadsheet would run text that starts like a formula, so that gets an apostrophe in front.
static void add_text(struct text *line, const char *cell)
{
    cell = cell ? cell : "";
    char first = cell[strspn(cell, " \n")];
    bool quoted = strpbrk(cell, ",;\"\t\r\n");
    text_add(line, quoted ? "\"" : "");
    text_add(line, first && strchr("=+-@\t\r", first) ? "'" : "");
    for (const char *quote; (quote = strchr(cell, '"')); cell = quote + 1) {
        text_add_bytes(line, cell, quote - cell);
        text_add(line, "\"\"");
    }
    text_add(line, cell);
    text_add(line, quoted ? "\"," : ",");
}

static void add_value(struct text *line, const struct slice *value)
{
    if (!value) {
        add_plain(line, "");
        return;
    }
    char *cell =
        value->kind == SLICE_STRING ? slice_text(value) : xstrndup(value->text, value->length);
    (value->kind == SLICE_NUMBER ? add_plain : add_text)(line, cell);
    free(cell);
}

// In place of the last comma.
static void end_row(struct text *line)
{
    line->length--;
    text_add(line, "\r\n");
}

static void add_heading(const struct csv_writer *writer, struct text *line)
{
    size_t count = COUNT_OF(fixed_columns) - (writer->has_objectives ? 0 : OBJECTIVE_COLUMNS);
    for (size_t i = 0; i < count; i++) {
        add_plain(line, fixed_columns[i]);
    }
    for (size_t knob = 0; knob < writer->knobs.count; knob++) {
        bool clashes = writer->has_audits && strcmp(writer->knobs.items[knob], "audited") == 0;
        for (size_t i = 0; i < count; i++) {
            clashes = clashes || strcmp(writer->knobs.items[knob], fixed_columns[i]) == 0;
        }
        char *name = xformat("%s%s", clashes ? "knob." : "", writer->knobs.items[knob]);
        add_text(line, name);
        free(name);
    }
    text_add(line, writer->has_audits ? "audited," : "");
    end_row(line);
}

static void add_task(struct text *line, const struct task_record *task)
{
    text_format(line, "%lld,", (long long)task->id);
    add_text(line, task->kernel);
    add_text(line, task->version);
    add_text(line, task->device);
    add_text(line, task->shape);
    add_text(line, task->compiler);
}

static void add_trial(const struct csv_writer *writer, const struct exported_result *result,
                      struct text *line)
{
    const struct task_record *task = result->task;
    const struct trial_record *trial = result->trial;
    const struct outcome *outcome = &trial->outcome;
    const struct short_text number = number_text(outcome_value(outcome, task->objective));
    const char *figure = outcome_has_time(outcome->status) ? number.text : "";
    add_plain(line, outcome_status_name(outcome->status));
    add_plain(line, task->objective.name ? "" : figure);
    add_plain(line, trial->build_ms > 0 ? number_text(trial->build_ms).text : "");
    add_plain(line, trial->measured_at > 0 ? timestamp_text(trial->measured_at).text : "");
    add_text(line, outcome->message);
    if (writer->has_objectives) {
        add_text(line, task->objective.name);
        add_plain(line, task->objective.name ? figure : "");
    }
}

static void write_row(void *state, const struct exported_result *result, struct text *line)
{
    struct csv_writer *writer = state;
    if (result->is_first) {
        add_heading(writer, line);
    }
    add_task(line, result->task);
    add_trial(writer, result, line);
    const struct slice *config = scan_config(writer, result);
    for (size_t i = 0; i < writer->knobs.count; i++) {
        add_value(line, slice_member(config, writer->knobs.items[i]));
    }
    if (writer->has_audits) {
        add_plain(line, result->audited ? "true" : "false");
    }
    end_row(line);
}

static void clear_csv(void *state)
{
    struct csv_writer *writer = state;
    strings_clear(&writer->knobs);
    map_clear(&writer->knob_set, NULL);
    slices_clear(&writer->config);
}

const struct writer_ops writer_csv = {
    .name = "csv",
    .state_size = sizeof(struct csv_writer),
    .survey = survey_knobs,
    .write = write_row,
    .clear = clear_csv,
};
