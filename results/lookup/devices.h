// The devices that have results for a kernel, and the choice between them.
#pragma once

#include "results/lookup/lookup.h"

// A device's newest task. One without results counts only if none has any.
struct tuned_device {
    char *kind;
    char *description; // From device_json(), or null.
    char *version;
    char *compiler;
    char *backend;
    char *spec;
    double opened_at;
    bool has_results;
    bool imported; // We have measured nothing there.
};

struct tuned_devices {
    struct tuned_device *items;
    size_t count;
};

bool tuned_devices_read(struct store *store, const char *kernel, struct tuned_devices *out,
                        struct error *err);
void tuned_devices_clear(struct tuned_devices *devices);

// Where we last measured the kernel, or null.
const struct tuned_device *tuned_devices_newest(const struct tuned_devices *devices);

// The device that the subject means. The error lists the devices that there are.
const struct tuned_device *tuned_devices_choose(const struct tuned_devices *devices,
                                                const struct lookup_subject *subject,
                                                struct error *err);
