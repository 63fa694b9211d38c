// Writes results for other tools. A new format is a file and a row of the table in writer.c.
#pragma once

#include "results/formats/original.h"
#include "schema/store/store.h"

struct exported_result {
    const struct task_record *task;
    const struct trial_record *trial;
    const struct original *original; // Null unless it was imported, and the format needs it.
    bool audited;                    // It has passed an audit, on today's terms.
    bool is_first;
};

struct writer_ops {
    const char *name;
    bool holds_one_task;
    bool needs_originals;
    const struct format *only_from; // Unless null, it takes only what was imported from this.

    const char *ending; // Follows the last result. May be null.
    size_t state_size;  // Its state starts as zeros.

    // Unless null, it is shown every result before the first is written.
    void (*survey)(void *state, const struct exported_result *result);

    // Appends the result and, if it is the first, what comes before it.
    void (*write)(void *state, const struct exported_result *result, struct text *out);

    void (*clear)(void *state); // May be null.
};

extern const struct writer_ops writer_autotvm;
extern const struct writer_ops writer_csv;
extern const struct writer_ops writer_t4;

// In any letter case.
const struct writer_ops *writer_find(const char *name, struct error *err);
