#include "results/formats/importer.h"

#include "results/formats/t4.h"

struct importer {
    struct store *store;
    const struct reader *reader;
    const struct subject *chosen;
    const struct subject *fallback;
    const char *stated_unit;
    struct digest_hex version;
    int64_t task;               // The last result's, or 0.
    struct subject subject;     // The same task's.
    struct objective objective; // And its objective.
    struct text scratch;
};

// No file holds a kernel's source, but kernels that share a name seldom share their knobs too.
// In a log, the task's name says which knobs there are.
static struct digest_hex hash_version(const struct importer *importer)
{
    const struct entry *first = &importer->reader->entry;
    struct strings names = {0};
    strings_add(&names, "");
    for (size_t i = 0; !first->subject.kernel && i < first->setting_count; i++) {
        strings_add_owned(&names, slice_text(first->settings[i].name));
    }
    strings_sort(&names);
    struct hasher *hasher = hasher_new();
    hasher_add_text(hasher, importer->stated_unit);
    for (size_t i = 0; i < names.count; i++) {
        hasher_add_text(hasher, names.items[i]);
    }
    const struct objective objective = importer->reader->objective;
    if (objective.name) {
        hasher_add_text(hasher, objective.maximize ? "max:" : "min:");
        hasher_add_text(hasher, objective.name);
    }
    strings_clear(&names);
    struct digest digest = hasher_finish(hasher);
    return digest_hex(&digest);
}

static bool find_task(struct importer *importer, struct error *err)
{
    const struct reader *reader = importer->reader;
    struct subject subject = *importer->chosen;
    subject_fill(&subject, &reader->entry.subject);
    subject_fill(&subject, &reader->header.subject);
    subject_fill(&subject, importer->fallback);
    if (!importer->task || !objective_equal(importer->objective, reader->objective)) {
        free(importer->objective.name);
        importer->objective = objective_copy(reader->objective);
        importer->version = hash_version(importer);
    } else if (subject_equal(&subject, &importer->subject)) {
        return true;
    }
    struct task_record task = {
        .kernel = subject.kernel,
        .version = importer->version.text,
        .shape = subject.shape,
        .device = subject.device,
        .objective = importer->objective,
        .origin = reader->format->name,
        .details = importer->stated_unit,
        .opened_at = reader->entry.measured_at,
    };
    bool ok = store_task_import(importer->store, &task, err);
    importer->task = task.id;
    subject_clear(&importer->subject);
    importer->subject = subject_copy(&subject);
    return ok;
}

static struct digest hash_entry(struct text *scratch, const struct entry *entry)
{
    scratch->length = 0;
    slice_add_identity(scratch, entry->json);
    text_add(scratch, entry->needs_key ? entry->config.data : "");
    return digest_of(scratch->data, scratch->length);
}

// A result on one line is kept byte for byte, and one on many lines without its spaces.
static const char *text_to_keep(struct text *scratch, const struct slice *json)
{
    scratch->length = 0;
    if (memchr(json->text, '\n', json->length)) {
        slice_write_compact(scratch, json);
    } else {
        text_add_bytes(scratch, json->text, json->length);
    }
    return scratch->data;
}

static bool add_trial(struct importer *importer, struct import_counts *counts, struct error *err)
{
    const struct entry *entry = &importer->reader->entry;
    struct trial_record trial = {
        .task = importer->task,
        .config = entry->config.data,
        .outcome = entry_outcome(entry),
        .objective = importer->objective,
        .build_ms = timing_value(&entry->build_time, UNIT_MILLISECONDS),
        .measured_at = entry->measured_at,
        .record_hash = hash_entry(&importer->scratch, entry),
    };
    trial.record = text_to_keep(&importer->scratch, entry->json);
    struct outcome *outcome = &trial.outcome;
    outcome->metrics = xstrdup(outcome->metrics);
    if (outcome_has_time(entry->status) && !importer->objective.name) {
        outcome->sample_count =
            entry_samples(entry, UNIT_NANOSECONDS, outcome->samples, OUTCOME_MAX_SAMPLES);
    }
    outcome_set_message(outcome, entry->message);
    bool added;
    bool ok = store_trial_import(importer->store, &trial, &added, err);
    outcome_clear(outcome);
    ++*(added ? &counts->imported : &counts->duplicates);
    return ok;
}

bool import_results(struct store *store, struct reader *reader, const struct subject *chosen,
                    const struct subject *fallback, struct import_counts *counts, struct error *err)
{
    if (!store_begin(store, err)) {
        return false;
    }
    struct importer importer = {
        .store = store,
        .reader = reader,
        .chosen = chosen,
        .fallback = fallback,
        .stated_unit = reader->header.unit_stated ? t4_unit_symbol(reader->header.unit) : NULL,
    };
    *counts = (struct import_counts){0};
    enum step step;
    do {
        step = reader_next(reader, err);
    } while (step == STEP_FOUND && find_task(&importer, err) && add_trial(&importer, counts, err));
    counts->skipped = reader->skipped;
    subject_clear(&importer.subject);
    text_clear(&importer.scratch);
    free(importer.objective.name);
    return store_end(store, step == STEP_END, err);
}
