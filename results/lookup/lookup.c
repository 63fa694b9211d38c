// Resolves what a lookup is about: the device, the version, the compiler and the spec.
#include <errno.h>
#include <unistd.h>

#include "results/lookup/devices.h"
#include "results/lookup/explain.h"
#include "schema/store/survey.h"

struct store *lookup_open_store(const char *path, struct error *err)
{
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        error_set(err, ERROR_NO_ANSWER,
                  "the store '%s' is missing: nothing has been tuned there yet", path);
        return NULL;
    }
    return store_open(path, STORE_READ, err);
}

struct spec *lookup_stored_spec(const char *text, const char *kernel)
{
    struct error ignored;
    cJSON *document = text ? json_parse(text, strlen(text), &ignored) : NULL;
    return document ? spec_new(document, kernel, &ignored) : NULL;
}

struct space *lookup_space(const struct spec *spec, struct knob_cache *cache,
                           const struct shape *shape, const char *description, struct error *err)
{
    struct error ignored;
    struct device device = {0};
    bool has_limits =
        spec_backend(spec)->is_gpu && device_from_json(&device, description, &ignored);
    struct space *space = spec_space_from(spec, cache, shape, has_limits ? &device : NULL, err);
    device_clear(&device);
    return space;
}

struct space *lookup_tuned_space(const struct spec *spec, struct knob_cache *cache,
                                 const char *shape, const char *description)
{
    struct error ignored;
    struct shape variables = {0};
    shape_from_json(&variables, shape, &ignored);
    struct space *space = lookup_space(spec, cache, &variables, description, &ignored);
    shape_clear(&variables);
    return space;
}

char *lookup_installed_compiler(const struct lookup_subject *subject, const char *description)
{
    struct device device;
    struct error ignored;
    char *compiler = device_from_json(&device, description, &ignored)
                         ? subject->identify_compiler(subject->spec, &device, &ignored)
                         : NULL;
    device_clear(&device);
    return compiler;
}

static bool resolve_subject(struct lookup *lookup, const struct lookup_subject *subject,
                            const struct task_records *devices, struct error *err)
{
    if (devices->count == 0) {
        return explain_unknown_kernel(lookup->store, lookup->kernel, err);
    }
    const struct task_record *device = tuned_devices_choose(devices, subject, err);
    if (!device) {
        return false;
    }
    lookup->device = xstrdup(device->device);
    lookup->description = xstrdup(device->device_json);
    if (subject->spec) {
        lookup->version = xstrdup(subject->version);
        lookup->compiler = lookup_installed_compiler(subject, device->device_json);
    } else if (!device->origin) {
        const struct task_record *newest = tuned_devices_newest(devices);
        lookup->version = xstrdup(newest->version);
        lookup->spec = lookup->stored_spec = lookup_stored_spec(newest->spec, lookup->kernel);
    }
    if (!lookup->compiler) {
        lookup->compiler = xstrdup(device->compiler);
    }
    return true;
}

struct lookup *lookup_new(struct store *store, const struct lookup_subject *subject,
                          struct error *err)
{
    struct lookup *lookup = xcalloc(1, sizeof *lookup);
    *lookup = (struct lookup){
        .store = store,
        .kernel = xstrdup(subject->kernel),
        .spec = subject->spec,
        .knobs = knob_cache_new(),
    };
    struct task_records devices = {0};
    if (!store_devices(store, subject->kernel, &devices, err) ||
        !resolve_subject(lookup, subject, &devices, err)) {
        lookup_free(lookup);
        lookup = NULL;
    }
    task_records_clear(&devices);
    return lookup;
}

void lookup_free(struct lookup *lookup)
{
    if (!lookup) {
        return;
    }
    free(lookup->kernel);
    free(lookup->device);
    free(lookup->description);
    free(lookup->version);
    free(lookup->compiler);
    spec_free(lookup->stored_spec);
    knob_cache_free(lookup->knobs);
    neighbours_free(lookup->shapes);
    free(lookup);
}

const char *lookup_device(const struct lookup *lookup)
{
    return lookup->device;
}

struct neighbours *lookup_shapes(struct lookup *lookup, struct error *err)
{
    const struct task_filter filter = {
        .kernel = lookup->kernel, .device = lookup->device, .version = lookup->version};
    struct strings shapes = {0};
    if (!lookup->shapes && store_shapes(lookup->store, &filter, &shapes, err)) {
        lookup->shapes = neighbours_new(&shapes);
    }
    strings_clear(&shapes);
    return lookup->shapes;
}
