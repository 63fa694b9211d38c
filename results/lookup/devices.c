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

struct wish {
    const char *kind; // Null for any device but a CPU that we measured.
    const char
        *board;    // If there is no `kind`, only this board will do, with any label. May be null.
    bool whole;    // A part of the kind will not do.
    bool measured; // Imported results will not do.
};

static bool grants(const struct task_record *device, const struct wish *wish)
{
    if (wish->measured && device->origin) {
        return false;
    }
    if (!wish->kind && wish->board) {
        size_t length = strlen(wish->board);
        return text_starts_with(device->device, wish->board) &&
               (!device->device[length] || text_starts_with(device->device + length, " ("));
    }
    if (!wish->kind) {
        return device->origin || !is_cpu(device->backend);
    }
    return wish->whole ? strcmp(device->device, wish->kind) == 0
                       : device_kind_matches(device->device, wish->kind);
}

static size_t count_granting(const struct task_records *devices, const struct wish *wish,
                             const struct task_record **last)
{
    size_t count = 0;
    for (size_t i = 0; i < devices->count; i++) {
        if (grants(&devices->items[i], wish)) {
            *last = &devices->items[i];
            count++;
        }
    }
    return count;
}

static void list_devices(const struct task_records *devices, const struct wish *wish, bool all,
                         struct error *err)
{
    for (size_t i = 0; i < devices->count; i++) {
        const struct task_record *device = &devices->items[i];
        if (all || grants(device, wish)) {
            error_append(err, "\n  %s%s", device->device,
                         device->origin && wish->measured ? " (imported: ask by NAME)" : "");
        }
    }
}

static const struct task_record *grant(const struct task_records *devices, const char *kernel,
                                       const struct wish *wish, struct error *err)
{
    const struct task_record *chosen = NULL;
    struct wish whole = *wish;
    whole.whole = true;
    size_t count = count_granting(devices, &whole, &chosen);
    count = count ? count : count_granting(devices, wish, &chosen);
    if (count > 1) {
        error_set(err, ERROR_INPUT,
                  "%s has results for several devices; choose with --device:", kernel);
        list_devices(devices, wish, false, err);
    } else if (count == 0) {
        error_set(err, ERROR_NO_ANSWER,
                  "%s was not tuned for %s%s. Another device's result is used only if --device "
                  "names it. The store has:",
                  kernel, wish->whole ? "this machine's CPU, " : "the device ",
                  wish->kind    ? wish->kind
                  : wish->board ? wish->board
                                : "that it needs");
        list_devices(devices, wish, true, err);
    }
    return count == 1 ? chosen : NULL;
}

// A worker and a program may be kept to different cores of a hybrid processor. Returns the first of
// its kinds that has results, or else the first, to be freed.
static char *choose_host_kind(const struct task_records *devices, struct wish wish)
{
    struct strings kinds = {0};
    device_list_cpu_kinds(&kinds);
    const struct task_record *found = NULL;
    for (size_t i = 0; !found && i < kinds.count; i++) {
        wish.kind = kinds.items[i];
        count_granting(devices, &wish, &found);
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
    struct wish wish = {.kind = subject->device,
                        .board = subject->spec ? spec_board(subject->spec) : NULL,
                        .measured = subject->spec != NULL};
    char *host = NULL;
    if (!wish.kind && is_cpu(backend)) {
        wish.whole = true;
        wish.kind = host = choose_host_kind(devices, wish);
    }
    const struct task_record *chosen = grant(devices, subject->kernel, &wish, err);
    free(host);
    return chosen;
}
