// Other tools' descriptions of a space, which are read as specs.
#pragma once

#include "space/spec/spec.h"

struct foreign_space {
    const char *name;
    bool (*matches)(const cJSON *document);

    // Adds our keys to the object `spec`. `part` picks one of the file's spaces, and may be null.
    bool (*convert)(const struct json *root, const char *part, cJSON *spec, struct error *err);

    // Adds what running needs. If it fails, the space still serves. Null if there is no more to
    // read.
    bool (*complete)(const struct json *root, cJSON *spec, struct spec_remarks *remarks,
                     struct error *err);
};

extern const struct foreign_space t1_space;
extern const struct foreign_space mxnet_space;
