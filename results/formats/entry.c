#include "results/formats/entry.h"

#include <math.h>

// Kernel Tuner once wrote 1e20 ms for a failure, and converters have copied that.
static const double failure_ns = 1e20;

void entry_begin(struct entry *entry, const struct slice *json)
{
    free(entry->message);
    entry->config.length = 0;
    *entry = (struct entry){
        .json = json,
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
    free(entry->message);
    *entry = (struct entry){0};
}

void entry_add_setting(struct entry *entry, const struct slice *name, const struct slice *value)
{
    *ARRAY_PUSH(entry->settings, entry->setting_count) = (struct setting){name, value};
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
    return sum / (double)slice_count(entry->samples.value);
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
    if (!time && !is_list_of_numbers(entry->samples.value)) {
        return error_input(err, "the result has neither a time nor a failure");
    }
    double time_ns = entry_time(entry, UNIT_NANOSECONDS);
    if (!isfinite(time_ns) || time_ns >= failure_ns) {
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
    struct setting *sorted = xmemdup(entry->settings, entry->setting_count * sizeof *sorted);
    qsort(sorted, entry->setting_count, sizeof *sorted, compare_settings);
    bool ok = write_config(entry, sorted, err);
    free(sorted);
    return ok;
}
