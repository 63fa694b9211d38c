// What the files of the lookup share.
#pragma once

#include "schema/lookup/lookup.h"
#include "schema/lookup/neighbours.h"

struct lookup {
    struct store *store;
    char *kernel;
    char *device;
    char *version;  // Null for imported results, which have no newest version.
    char *compiler; // The one in force.
    const struct spec *spec;  // The subject's, else `stored_spec`. Null if there is neither.
    struct spec *stored_spec; // That of the newest run.
    struct neighbours *shapes;
};

// The tuned shapes, read on first use.
struct neighbours *lookup_shapes(struct lookup *lookup, struct error *err);
