#include "results/lookup/devices.h"

static bool is_newer(const struct task_record *device, const struct task_record *other)
{
    return device->has_results != other->has_results ? device->has_results
                                                     : device->opened_at > other->opened_at;
}

const struct task_record *tuned_devices_newest(const struct task_records *devices)
{
    const struct task_record *newest = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        const struct task_record *device = &devices->items[i];
        if (!device->origin && (!newest || is_newer(device, newest))) {
            newest = device;
        }
    }
    return newest;
}

static bool is_cpu(const char *backend)
{
    return backend && strcmp(backend, "cpu") == 0;
}

struct device_filter {
    const char *kind; // Null for any device but a CPU that we measured.
    const char
        *board;    // If there is no `kind`, only this board will do, with any label. May be null.
    bool whole;    // A part of the kind will not do.
    bool measured; // Imported results will not do.
};

static bool matches(const struct task_record *device, const struct device_filter *filter)
{
    if (filter->measured && device->origin) {
        return false;
    }
    if (!filter->kind && filter->board) {
        size_t length = strlen(filter->board);
        return text_starts_with(device->device, filter->board) &&
               (!device->device[length] || text_starts_with(device->device + length, " ("));
    }
    if (!filter->kind) {
        return device->origin || !is_cpu(device->backend);
    }
    return filter->whole ? strcmp(device->device, filter->kind) == 0
                         : device_kind_matches(device->device, filter->kind);
}

static size_t count_matches(const struct task_records *devices, const struct device_filter *filter,
                            const struct task_record **last)
{
    size_t count = 0;
    for (size_t i = 0; i < devices->count; i++) {
        if (matches(&devices->items[i], filter)) {
            *last = &devices->items[i];
            count++;
        }
    }
    return count;
}

static void list_devices(const struct task_records *devices, const struct device_filter *filter,
                         bool all, struct error *err)
{
    for (size_t i = 0; i < devices->count; i++) {
        const struct task_record *device = &devices->items[i];
        if (all || matches(device, filter)) {
            error_append(err, "\n  %s%s", device->device,
                         device->origin && filter->measured ? " (imported: ask by NAME)" : "");
        }
    }
}

static const struct task_record *only_match(const struct task_records *devices, const char *kernel,
                                            const struct device_filter *filter, struct error *err)
{
    const struct task_record *chosen = NULL;
    struct device_filter whole = *filter;
    whole.whole = true;
    size_t count = count_matches(devices, &whole, &chosen);
    count = count ? count : count_matches(devices, filter, &chosen);
    if (count > 1) {
        error_set(err, ERROR_INPUT,
                  "%s has results for several devices; choose with --device:", kernel);
        list_devices(devices, filter, false, err);
    } else if (count == 0) {
        error_set(err, ERROR_NO_ANSWER,
                  "%s was not tuned for %s%s. Another device's result is used only if --device "
                  "names it. The store has:",
                  kernel, filter->whole ? "this machine's CPU, " : "the device ",
                  filter->kind    ? filter->kind
                  : filter->board ? filter->board
                                  : "that it needs");
        list_devices(devices, filter, true, err);
    }
    return count == 1 ? chosen : NULL;
}

// A worker and a program may be kept to different cores of a hybrid processor. Returns the first of
// its kinds that has results, or else the first, to be freed.
static char *choose_host_kind(const struct task_records *devices, struct device_filter filter)
{
    struct strings kinds = {0};
    device_list_cpu_kinds(&kinds);
    const struct task_record *found = NULL;
    for (size_t i = 0; !found && i < kinds.count; i++) {
        filter.kind = kinds.items[i];
        count_matches(devices, &filter, &found);
    }
    char *kind = xstrdup(found ? found->device : kinds.items[0]);
    strings_clear(&kinds);
    return kind;
}

const struct task_record *tuned_devices_choose(const struct task_records *devices,
                                               const struct lookup_subject *subject,
                                               struct error *err)
{
    const struct task_record *newest = tuned_devices_newest(devices);
    const char *backend = subject->spec ? subject->backend : newest ? newest->backend : NULL;
    struct device_filter filter = {.kind = subject->device,
                                   .board = subject->spec ? spec_board(subject->spec) : NULL,
                                   .measured = subject->spec != NULL};
    char *host = NULL;
    if (!filter.kind && is_cpu(backend)) {
        filter.whole = true;
        filter.kind = host = choose_host_kind(devices, filter);
    }
    const struct task_record *chosen = only_match(devices, subject->kernel, &filter, err);
    free(host);
    return chosen;
}
