// Writes results for other tools. A new format is a file and a row of the table in writer.c.
#pragma once

#include <stdio.h>

#include "results/formats/original.h"
#include "schema/store/store.h"

struct exported_result {
    const struct task_record *task;
    const struct trial_record *trial;
    const struct original *original; // Null unless it was imported, and the format needs it.
    bool audited;                    // It has passed an audit, on today's terms.
};

struct writer_ops {
    const char *name;
    bool holds_one_task;
    bool needs_originals;
    const struct format *only_from; // Unless null, it takes only what was imported from this.

    void *(*open)(FILE *out);

    // Unless null, it is shown every result before the first is written.
    void (*survey)(void *writer, const struct exported_result *result);
    void (*write)(void *writer, const struct exported_result *result);

    // Ends the output, if any result was written, and frees the writer.
    void (*close)(void *writer);
};

extern const struct writer_ops writer_autotvm;
extern const struct writer_ops writer_csv;
extern const struct writer_ops writer_t4;

// In any letter case.
const struct writer_ops *writer_find(const char *name, struct error *err);
