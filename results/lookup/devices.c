#include "results/lookup/devices.h"

#include "schema/store/survey.h"

static void add_device(void *context, const struct task_record *newest)
{
    struct tuned_devices *devices = context;
    *ARRAY_PUSH(devices->items, devices->count) = (struct tuned_device){
        .kind = xstrdup(newest->device),
        .description = xstrdup(newest->device_json),
        .version = xstrdup(newest->version),
        .compiler = xstrdup(newest->compiler),
        .backend = xstrdup(newest->backend),
        .spec = xstrdup(newest->spec),
        .opened_at = newest->opened_at,
        .imported = newest->origin != NULL,
        .has_results = newest->has_results,
    };
}

bool tuned_devices_read(struct store *store, const char *kernel, struct tuned_devices *out,
                        struct error *err)
{
    return store_each_device(store, kernel, add_device, out, err);
}

void tuned_devices_clear(struct tuned_devices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        struct tuned_device *device = &devices->items[i];
        free(device->kind);
        free(device->description);
        free(device->version);
        free(device->compiler);
        free(device->backend);
        free(device->spec);
    }
    free(devices->items);
    *devices = (struct tuned_devices){0};
}

static bool is_newer(const struct tuned_device *device, const struct tuned_device *other)
{
    return device->has_results != other->has_results ? device->has_results
                                                     : device->opened_at > other->opened_at;
}

const struct tuned_device *tuned_devices_newest(const struct tuned_devices *devices)
{
    const struct tuned_device *newest = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        const struct tuned_device *device = &devices->items[i];
        if (!device->imported && (!newest || is_newer(device, newest))) {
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

static bool grants(const struct tuned_device *device, const struct wish *wish)
{
    if (wish->measured && device->imported) {
        return false;
    }
    if (!wish->kind && wish->board) {
        size_t length = strlen(wish->board);
        return text_starts_with(device->kind, wish->board) &&
               (!device->kind[length] || text_starts_with(device->kind + length, " ("));
    }
    if (!wish->kind) {
        return device->imported || !is_cpu(device->backend);
    }
    return wish->whole ? strcmp(device->kind, wish->kind) == 0
                       : device_kind_matches(device->kind, wish->kind);
}

static size_t count_granting(const struct tuned_devices *devices, const struct wish *wish,
                             const struct tuned_device **last)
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

static void list_devices(const struct tuned_devices *devices, const struct wish *wish, bool all,
                         struct error *err)
{
    for (size_t i = 0; i < devices->count; i++) {
        const struct tuned_device *device = &devices->items[i];
        if (all || grants(device, wish)) {
            error_append(err, "\n  %s%s", device->kind,
                         device->imported && wish->measured ? " (imported: ask by NAME)" : "");
        }
    }
}

static const struct tuned_device *grant(const struct tuned_devices *devices, const char *kernel,
                                        const struct wish *wish, struct error *err)
{
    const struct tuned_device *chosen = NULL;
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
static char *choose_host_kind(const struct tuned_devices *devices, struct wish wish)
{
    struct strings kinds = {0};
    device_list_cpu_kinds(&kinds);
    const struct tuned_device *found = NULL;
    for (size_t i = 0; !found && i < kinds.count; i++) {
        wish.kind = kinds.items[i];
        count_granting(devices, &wish, &found);
    }
    char *kind = xstrdup(found ? found->kind : kinds.items[0]);
    strings_clear(&kinds);
    return kind;
}

const struct tuned_device *tuned_devices_choose(const struct tuned_devices *devices,
                                                const struct lookup_subject *subject,
                                                struct error *err)
{
    const struct tuned_device *newest = tuned_devices_newest(devices);
    const char *backend = subject->spec ? subject->backend : newest ? newest->backend : NULL;
    struct wish wish = {.kind = subject->device,
                        .board = subject->spec ? spec_board(subject->spec) : NULL,
                        .measured = subject->spec != NULL};
    char *host = NULL;
    if (!wish.kind && is_cpu(backend)) {
        wish.whole = true;
        wish.kind = host = choose_host_kind(devices, wish);
    }
    const struct tuned_device *chosen = grant(devices, subject->kernel, &wish, err);
    free(host);
    return chosen;
}
