// The store that a command reads: the file of --db, or a copy from the server of --join.
#pragma once

#include "base/options.h"
#include "schema/store/store.h"

// --db, else $TUNE_DB, else tune.db.
const char *source_path(const struct arguments *args);

// For reading. Of a server's store it brings only the named kernels, or all if there is no name.
struct store *source_open(const struct arguments *args, char *const *kernels, size_t kernel_count,
                          struct error *err);

// The same, but a missing file is no answer. Its error names a store that may have been meant.
struct store *source_open_for_lookup(const struct arguments *args, char *const *kernels,
                                     size_t kernel_count, struct error *err);

// " --db FILE" or " --join FILE" if the user gave one, to end a command that we suggest.
NEVER_NULL char *source_option(const struct arguments *args);

// Appends the command that lists that store.
void source_suggest_list(const struct arguments *args, struct error *err);
