// Puts another tool's results into a store.
#pragma once

#include "results/formats/reader.h"
#include "schema/store/store.h"

struct import_counts {
    size_t imported;
    size_t duplicates;
    size_t skipped;
};

// Adds all that `reader` has left, or nothing. A result is filed under the members of `chosen` that
// are set, else under what the file says, else under `fallback`.
bool import_results(struct store *store, struct reader *reader, const struct subject *chosen,
                    const struct subject *fallback, struct import_counts *counts,
                    struct error *err);
