#include "results/formats/recording.h"

#include "results/formats/reader.h"
#include "results/formats/recorded_knob.h"

struct loader {
    struct recording *recording;
    struct recorded_knob *knobs; // In the first result's order.
    size_t knob_count;
    uint32_t *configs; // One a row: indices into the knobs' texts, until they become choices.
    size_t choice_count;
    struct map row_by_json;
};

static const struct slice *find_setting(const struct entry *entry, size_t guess, const char *name)
{
    for (size_t i = 0; i < entry->setting_count; i++) {
        const struct setting *setting = &entry->settings[(guess + i) % entry->setting_count];
        if (slice_equals(setting->name, name)) {
            return setting->value;
        }
    }
    return NULL;
}

static bool add_config(struct loader *loader, const struct entry *entry, struct error *err)
{
    for (size_t i = 0; loader->recording->row_count == 0 && i < entry->setting_count; i++) {
        ARRAY_PUSH(loader->knobs, loader->knob_count)->name = slice_text(entry->settings[i].name);
    }
    if (entry->setting_count == 0 || entry->setting_count != loader->knob_count) {
        return entry->setting_count == 0
                   ? error_input(err, "the result has no knobs")
                   : error_input(err, "the result has %zu knobs, and the first one has %zu",
                                 entry->setting_count, loader->knob_count);
    }
    for (size_t i = 0; i < loader->knob_count; i++) {
        struct recorded_knob *knob = &loader->knobs[i];
        const struct slice *value = find_setting(entry, i, knob->name);
        if (!value) {
            return error_input(err, "the result lacks the knob '%s'", knob->name);
        }
        *ARRAY_PUSH(loader->configs, loader->choice_count) = recorded_knob_add(knob, value);
    }
    return true;
}

static bool row_beats(const struct recording_row *row, const struct recording_row *other)
{
    if (row->status != other->status) {
        return row->status == OUTCOME_OK ||
               (row->status == OUTCOME_SLOW && other->status != OUTCOME_OK);
    }
    return row->status == OUTCOME_OK && row->cost < other->cost;
}

static bool add_row(struct loader *loader, const struct reader *reader, struct error *err)
{
    struct recording *recording = loader->recording;
    const struct entry *entry = &reader->entry;
    const struct outcome outcome = entry_outcome(entry);
    struct recording_row row = {
        .status = entry->status,
        .cost = outcome_cost(&outcome, reader->objective),
    };
    bool added;
    union map_value *index =
        map_put(&loader->row_by_json, entry->config.data, entry->config.length, &added);
    if (added) {
        if (!add_config(loader, entry, err)) {
            return false;
        }
        index->number = recording->row_count;
        row.config = xstrdup(entry->config.data);
        *ARRAY_PUSH(recording->rows, recording->row_count) = row;
    } else if (row_beats(&row, &recording->rows[index->number])) {
        row.config = recording->rows[index->number].config;
        recording->rows[index->number] = row;
    }
    if (row_beats(&row, &recording->rows[recording->best])) {
        recording->best = index->number;
    }
    return true;
}

static bool read_rows(struct loader *loader, struct reader *reader, struct error *err)
{
    if (reader->format == &format_autotvm) {
        return error_input(err, "an AutoTVM log is not a recording: use `tune import`, then "
                                "`tune export --format t4` for one of its tasks");
    }
    enum step step;
    while ((step = reader_next(reader, err)) == STEP_FOUND) {
        if (!add_row(loader, reader, err)) {
            return reader_locate(reader, err);
        }
    }
    const struct recording *recording = loader->recording;
    if (step == STEP_FAILED) {
        return false;
    }
    if (recording->row_count == 0) {
        return error_input(err, "the recording has no results, so there is nothing to replay");
    }
    return recording->rows[recording->best].status == OUTCOME_OK ||
           error_input(err, "the recording has no valid result: all %zu configurations failed",
                       recording->row_count);
}

static bool make_space(struct loader *loader, struct error *err)
{
    cJSON *spec = cJSON_CreateObject();
    cJSON *knobs = cJSON_AddObjectToObject(spec, "knobs");
    for (size_t i = 0; i < loader->knob_count; i++) {
        cJSON_AddItemToObject(knobs, loader->knobs[i].name,
                              recorded_knob_describe(&loader->knobs[i]));
    }
    struct json root = json_root(spec);
    loader->recording->space = space_new(&root, &(struct shape){0}, err);
    cJSON_Delete(spec);
    return loader->recording->space != NULL;
}

static void index_rows(struct loader *loader)
{
    struct recording *recording = loader->recording;
    for (size_t row = 0; row < recording->row_count; row++) {
        uint32_t *config = &loader->configs[row * loader->knob_count];
        for (size_t i = 0; i < loader->knob_count; i++) {
            config[i] = loader->knobs[i].choices[config[i]];
        }
        map_put(&recording->row_by_config, config, space_config_size(recording->space), NULL)
            ->number = row;
    }
    space_restrict(recording->space, loader->configs, recording->row_count);
}

static void describe(struct recording *recording, const struct reader *reader, const char *path)
{
    struct subject subject = reader->header.subject;
    struct subject guessed = subject_from_path(path);
    subject_fill(&subject, &guessed);
    recording->objective = objective_copy(reader->objective);
    recording->kernel = xstrdup(subject.kernel);
    recording->device = xstrdup(subject.device);
    recording->shape = xstrdup(subject.shape);
    subject_clear(&guessed);
    for (size_t i = 0; i < reader->remarks.count; i++) {
        strings_format(&recording->remarks, "%s: %s", path, reader->remarks.items[i]);
    }
}

static void loader_clear(struct loader *loader)
{
    for (size_t i = 0; i < loader->knob_count; i++) {
        recorded_knob_clear(&loader->knobs[i]);
    }
    free(loader->knobs);
    free(loader->configs);
    map_clear(&loader->row_by_json, NULL);
}

struct recording *recording_load(const char *path, struct error *err)
{
    struct loader loader = {.recording = xcalloc(1, sizeof *loader.recording)};
    struct reader *reader = reader_open(path, err);
    if (reader && read_rows(&loader, reader, err) && make_space(&loader, err)) {
        index_rows(&loader);
        describe(loader.recording, reader, path);
    } else {
        error_prefix(err, "%s", path);
        recording_free(loader.recording);
        loader.recording = NULL;
    }
    reader_close(reader);
    loader_clear(&loader);
    return loader.recording;
}

void recording_free(struct recording *recording)
{
    if (!recording) {
        return;
    }
    for (size_t i = 0; i < recording->row_count; i++) {
        free(recording->rows[i].config);
    }
    free(recording->rows);
    free(recording->kernel);
    free(recording->objective.name);
    free(recording->device);
    free(recording->shape);
    space_free(recording->space);
    strings_clear(&recording->remarks);
    map_clear(&recording->row_by_config, NULL);
    free(recording);
}

const struct recording_row *recording_find(const struct recording *recording,
                                           const uint32_t *config)
{
    const union map_value *row =
        map_find(&recording->row_by_config, config, space_config_size(recording->space));
    return row ? &recording->rows[row->number] : NULL;
}
