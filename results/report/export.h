// Writes a store's results in another tool's format.
#pragma once

#include <stdio.h>

#include "results/formats/writer.h"
#include "results/lookup/stored_tasks.h"

struct export_request {
    struct lookup_subject subject; // With no kernel, the whole store.
    struct stored_task_filter filter;
    const struct writer_ops *format;
    FILE *out;
};

// Fails, saying what there is, unless the format can hold the tasks that have results, and there
// is at least one. `left_out` counts those of another origin than the format takes.
bool export_write(struct store *store, const struct export_request *request, size_t *left_out,
                  struct error *err);
