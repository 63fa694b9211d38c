// What the files of the lookup share.
#pragma once

#include "results/lookup/lookup.h"
#include "results/lookup/neighbours.h"

struct lookup {
    struct store *store;
    char *kernel;
    char *device;
    char *description;        // The device's device_json(), or null.
    char *version;            // Null for imported results, which have no newest version.
    char *compiler;           // The one in force.
    const struct spec *spec;  // The subject's, else `stored_spec`. Null if there is neither.
    struct spec *stored_spec; // That of the newest run.
    struct knob_cache *knobs;
    struct neighbours *shapes;
    bool is_earlier; // `version` came before that of `spec`.
};

// The tuned shapes, read on first use.
struct neighbours *lookup_shapes(struct lookup *lookup, struct error *err);

// What would build the subject's spec for a device_json(). Null if there is no such compiler here.
char *lookup_installed_compiler(const struct lookup_subject *subject, const char *description);
