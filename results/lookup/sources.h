// The tasks that may answer for one shape on one device, in the order that lookups try them.
#pragma once

#include "schema/store/store.h"

struct source {
    struct task_record task; // In outline: see store_each_outline().
    bool old_compiler;
    bool deferred; // Its run was cut short, and another compiler's task is larger.
};

struct sources {
    struct source *items;
    size_t count;
    bool has_other_versions;
};

// Reads those of the filter's version, or with none the imported ones. `compiler` is the one in
// force. Clear `out` whatever the result.
bool sources_read(struct store *store, const struct task_filter *filter, const char *compiler,
                  struct sources *out, struct error *err);
void sources_clear(struct sources *sources);
