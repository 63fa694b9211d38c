// Fills in a spec's templates and runs its own "build", in a copy of its files.
#pragma once

#include <pthread.h>

#include "toolchain/command/filling.h"
#include "toolchain/command/workspace.h"
#include "toolchain/ops.h"

// The folders that incremental builds have left, and that no build is using. Any number of threads
// may use it.
struct build_folders {
    pthread_mutex_t lock;
    struct build_folder *idle;
    size_t idle_count;
};

void build_folders_init(struct build_folders *folders);
void build_folders_clear(struct build_folders *folders);

struct build_step {
    struct workspace workspace; // Holds what was made, until the step is closed.
    struct build_folders *folders;
    char *settings; // The arguments and environment of the last build here that succeeded, or null.
};

// With null `folders`, it starts from nothing. Close `step` whatever the result.
bool build_step_run(struct build_step *step, struct build_folders *folders, struct attempt *attempt,
                    const struct build_task *task, const struct filling *filling);
void build_step_close(struct build_step *step);

// For a kernel: runs it, and appends the paths of its "outputs". Does nothing if the spec has no
// build step.
bool build_step_make_objects(struct build_step *step, struct build_folders *folders,
                             struct attempt *attempt, const struct build_task *task,
                             const uint32_t *config, struct strings *objects);
