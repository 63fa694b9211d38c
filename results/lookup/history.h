// Finds the trials that a search can learn from: the same kernel's on other shapes, devices,
// compilers and versions.
#pragma once

#include "results/lookup/history_index.h"
#include "space/space.h"

struct history_request {
    const struct task_record *task; // Its id, kernel, version, device, compiler and objective.
    const struct shape *shape;
    const struct space *space;

    // Gets each trial, fitted to the space. `source` is its task.
    void (*hint)(void *context, uint64_t source, const uint32_t *config,
                 const struct trial_record *trial);
    void *context;
};

// `*summary`, to be freed, tells the user what was found. It is null if nothing was.
bool history_recall(struct history_index *index, struct store *store,
                    const struct history_request *request, char **summary, struct error *err);
