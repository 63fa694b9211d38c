// One result in another tool's file.
#pragma once

#include "base/error.h"
#include "results/formats/slice.h"
#include "results/formats/subject.h"
#include "schema/records/outcome.h"

// Each is the power of ten that gives nanoseconds.
enum time_unit {
    UNIT_NANOSECONDS = 0,
    UNIT_MICROSECONDS = 3,
    UNIT_MILLISECONDS = 6,
    UNIT_SECONDS = 9,
};

// Where a file gives one time, as it wrote it.
struct timing {
    const struct slice *value;
    enum time_unit unit;
};

struct setting {
    const struct slice *name;
    const struct slice *value; // Until the entry is finished, null for `literal`.
    struct slice literal;
};

// Starts as {0}, and may be filled again. It borrows the slices that it was decoded from.
struct entry {
    const struct slice *json;
    const char *key;          // Its name among the results, if they have names. Its reader sets it.
    bool needs_key;           // Some of its settings stand only there.
    struct subject subject;   // Only in a format whose results each name their own.
    struct text subject_text; // What it was read from, so that a run of equal ones is read once.
    struct setting *settings; // In the file's order.
    size_t setting_count;
    struct text config; // Canonical JSON, as space_config_json() writes it.
    enum outcome_status status;
    bool breaks_constraints; // A build error that the tool foresaw, and never built.
    char *message;           // The failure, in the tool's own words.
    struct timing time;      // Without a value, the time is the samples' mean.
    struct timing samples;   // A list.
    struct timing build_time;
    char *objective;     // The metric that its file ranks it by, or null for time.
    struct text metrics; // Its other numbers, as an outcome holds them. It may be empty.
    bool unit_assumed;   // The file names none, so its times were taken as milliseconds.
    double measured_at;  // Seconds since 1970, or 0.
};

void entry_clear(struct entry *entry);

// Only if outcome_has_time(). 0 if it has only other metrics.
double entry_time(const struct entry *entry, enum time_unit unit);

// Its status, time and metrics, which it borrows.
struct outcome entry_outcome(const struct entry *entry);

// 0 unless it is a number.
double timing_value(const struct timing *timing, enum time_unit unit);

// Writes the first `limit` of the samples that are finite numbers, and returns how many.
size_t entry_samples(const struct entry *entry, enum time_unit unit, double *out, size_t limit);

// For formats: empties the entry, fills it piece by piece, then checks it and writes `config`.
void entry_begin(struct entry *entry, const struct slice *json);
void entry_add_setting(struct entry *entry, const struct slice *name, const struct slice *value);
// False unless the text is a JSON number or boolean, which is then the knob's value.
bool entry_add_literal(struct entry *entry, const struct slice *name, const char *text,
                       size_t length);

// Passes over a value that is no finite number.
void entry_add_metric(struct entry *entry, const struct slice *name, const struct slice *value);
void entry_fail(struct entry *entry, enum outcome_status status, const char *message);
bool entry_finish(struct entry *entry, struct error *err);
