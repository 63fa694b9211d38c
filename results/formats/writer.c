#include "results/formats/writer.h"

#include <strings.h>

static const struct writer_ops *const writers[] = {&writer_t4, &writer_autotvm, &writer_csv};

const struct writer_ops *writer_find(const char *name, struct error *err)
{
    for (size_t i = 0; name && i < COUNT_OF(writers); i++) {
        if (strcasecmp(name, writers[i]->name) == 0) {
            return writers[i];
        }
    }
    if (name) {
        error_set(err, ERROR_INPUT, "unknown format '%s'; --format is one of", name);
    } else {
        error_set(err, ERROR_INPUT, "--format is required, and is one of");
    }
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        error_append(err, "%s %s", i ? "," : "", writers[i]->name);
    }
    return NULL;
}
