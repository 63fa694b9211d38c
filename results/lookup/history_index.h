// The stored tasks that have trials, by kernel and shape. It reads each from the store only once,
// and belongs to one thread at a time.
#pragma once

#include "base/map.h"
#include "schema/records/shape_index.h"
#include "schema/store/store.h"

// Tasks of a kernel that differ only in their sizes, or in generation.
struct history_group {
    struct shape_index shapes; // By the tasks' ids. First, so that its address is the group's.
    char *version;
    char *device;
    char *compiler;
    struct objective objective;
    bool is_imported;
};

struct kernel_history {
    struct history_group **groups;
    size_t group_count;
    struct map groups_by_key;
};

// Starts as {0}.
struct history_index {
    struct map kernels; // Those that were asked for.
    struct map known_tasks;
    int64_t last_trial;
};

// Up to date, except that it may name tasks which have since been removed. Null on failure.
const struct kernel_history *history_index_read(struct history_index *index, struct store *store,
                                                const char *kernel, struct error *err);
void history_index_clear(struct history_index *index);
