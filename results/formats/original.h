// Reads an imported result again, from the text that a store kept of it.
#pragma once

#include "results/formats/format.h"
#include "schema/store/store.h"

// Starts as {0}, and may be read into again. It borrows the trial's text.
struct original {
    const struct format *format;
    struct entry entry; // Only its status, message, times and JSON are of use.
    struct slices slices;
};

bool original_read(struct original *original, const struct task_record *task,
                   const struct trial_record *trial, struct error *err);
void original_clear(struct original *original);
