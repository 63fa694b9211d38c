#include "results/formats/entry.h"

#include <math.h>

// Kernel Tuner once wrote 1e20 ms for a failure, and converters have copied that.
static const double FAILURE_VALUE = 1e20;

void entry_begin(struct entry *entry, const struct slice *json)
{
    free(entry->message);
    free(entry->objective);
    entry->config.length = entry->metrics.length = 0;
    *entry = (struct entry){
        .json = json,
        .key = entry->key,
        .metrics = entry->metrics,
        .subject = entry->subject,
        .subject_text = entry->subject_text,
        .settings = entry->settings,
        .config = entry->config,
    };
}

void entry_clear(struct entry *entry)
{
    subject_clear(&entry->subject);
    text_clear(&entry->subject_text);
    free(entry->settings);
    text_clear(&entry->config);
    text_clear(&entry->metrics);
    free(entry->objective);
    free(entry->message);
    *entry = (struct entry){0};
}

void entry_add_setting(struct entry *entry, const struct slice *name, const struct slice *value)
{
    *ARRAY_PUSH(entry->settings, entry->setting_count) = (struct setting){name, .value = value};
}

bool entry_add_literal(struct entry *entry, const struct slice *name, const char *text,
                       size_t length)
{
    struct slices scanned = {0};
    const char *stop;
    bool is_literal =
        slices_scan(&scanned, text, &stop) && stop == text + length &&
        (scanned.items->kind == SLICE_BOOL || isfinite(slice_number(scanned.items, 0)));
    if (is_literal) {
        *ARRAY_PUSH(entry->settings, entry->setting_count) =
            (struct setting){name, .literal = *scanned.items};
    }
    slices_clear(&scanned);
    return is_literal;
}

void entry_add_metric(struct entry *entry, const struct slice *name, const struct slice *value)
{
    double number = slice_quantity(value, 0);
    if (!slice_is(name, SLICE_STRING) || !isfinite(number) || number == FAILURE_VALUE) {
        return;
    }
    bool is_first = entry->metrics.length == 0;
    entry->metrics.length -= !is_first;
    text_add(&entry->metrics, is_first ? "{" : ",");
    slice_write(&entry->metrics, name);
    text_add(&entry->metrics, ":");
    bool is_quoted = value->kind == SLICE_STRING;
    text_add_bytes(&entry->metrics, value->text + is_quoted, value->length - 2 * is_quoted);
    text_add(&entry->metrics, "}");
}

struct outcome entry_outcome(const struct entry *entry)
{
    struct outcome outcome = {.status = entry->status};
    if (outcome_has_time(entry->status)) {
        outcome.time_ns = entry_time(entry, UNIT_NANOSECONDS);
        outcome.metrics = entry->metrics.length ? entry->metrics.data : NULL;
    }
    return outcome;
}

void entry_fail(struct entry *entry, enum outcome_status status, const char *message)
{
    entry->status = status;
    xstrset(&entry->message, message);
}

double timing_value(const struct timing *timing, enum time_unit unit)
{
    double value = slice_quantity(timing->value, (int)timing->unit - (int)unit);
    return isfinite(value) ? value : 0;
}

double entry_time(const struct entry *entry, enum time_unit unit)
{
    if (entry->time.value) {
        return slice_quantity(entry->time.value, (int)entry->time.unit - (int)unit);
    }
    double sum = 0;
    SLICE_EACH(sample, entry->samples.value)
    {
        sum += slice_quantity(sample, (int)entry->samples.unit - (int)unit);
    }
    return sum / fmax((double)slice_count(entry->samples.value), 1);
}

size_t entry_samples(const struct entry *entry, enum time_unit unit, double *out, size_t limit)
{
    size_t count = 0;
    SLICE_EACH(sample, entry->samples.value)
    {
        if (count < limit) {
            out[count] = slice_quantity(sample, (int)entry->samples.unit - (int)unit);
            count += isfinite(out[count]) != 0;
        }
    }
    return count;
}

// NaN is a number here, though it is no time.
static bool is_numeric(const struct slice *slice)
{
    return slice->kind == SLICE_NUMBER || !isnan(slice_quantity(slice, 0));
}

static bool is_list_of_numbers(const struct slice *list)
{
    bool ok = slice_is(list, SLICE_ARRAY) && list->span > 1;
    SLICE_EACH(element, list)
    {
        ok = ok && is_numeric(element);
    }
    return ok;
}

static bool check_time(struct entry *entry, struct error *err)
{
    const struct slice *time = entry->time.value;
    if (time && !is_numeric(time)) {
        return error_input(err, "the time is %.*s, which is neither a number nor a known failure",
                           (int)(time->length < 80 ? time->length : 80), time->text);
    }
    if (!time && !entry->objective && !is_list_of_numbers(entry->samples.value)) {
        return error_input(err, "the result has neither a time nor a failure");
    }
    double time_ns = entry_time(entry, UNIT_NANOSECONDS);
    if (!isfinite(time_ns) || time_ns >= FAILURE_VALUE || (time_ns == 0 && !entry->objective)) {
        entry_fail(entry, OUTCOME_CRASH, "no time was measured");
    } else if (time_ns < 0) {
        return error_input(err, "the time is negative");
    }
    return true;
}

static int compare_settings(const void *left, const void *right)
{
    return slice_compare(((const struct setting *)left)->name,
                         ((const struct setting *)right)->name);
}

static bool write_config(struct entry *entry, const struct setting *sorted, struct error *err)
{
    for (size_t i = 0; i < entry->setting_count; i++) {
        const struct slice *name = sorted[i].name;
        if (i > 0 && slice_compare(sorted[i - 1].name, name) == 0) {
            return error_input(err, "the knob %.*s appears twice", (int)name->length, name->text);
        }
        text_add_bytes(&entry->config, i ? "," : "{", 1);
        slice_write(&entry->config, name);
        text_add_bytes(&entry->config, ":", 1);
        slice_write(&entry->config, sorted[i].value);
    }
    text_add(&entry->config, entry->setting_count ? "}" : "{}");
    return true;
}

bool entry_finish(struct entry *entry, struct error *err)
{
    if (outcome_has_time(entry->status) && !check_time(entry, err)) {
        return false;
    }
    for (size_t i = 0; i < entry->setting_count; i++) {
        struct setting *setting = &entry->settings[i];
        setting->value = setting->value ? setting->value : &setting->literal;
    }
    struct setting *sorted = xmemdup(entry->settings, entry->setting_count * sizeof *sorted);
    qsort(sorted, entry->setting_count, sizeof *sorted, compare_settings);
    bool ok = write_config(entry, sorted, err);
    free(sorted);
    return ok;
}
