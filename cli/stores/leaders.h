// Copies what lookups need of a task, and nothing private.
#pragma once

#include "results/lookup/stored_tasks.h"
#include "space/spec/secrets.h"

struct leaders_copy {
    struct store *from;
    struct store *to;
    size_t top; // How many configurations to keep of each task.
    size_t tasks;
    size_t trials;
    struct redaction redaction;
};

// Adds to the counts.
bool leaders_copy_task(struct leaders_copy *copy, const struct stored_task *stored_task,
                       struct error *err);
void leaders_copy_clear(struct leaders_copy *copy);
