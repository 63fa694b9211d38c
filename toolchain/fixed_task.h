// A build task with one compiler, which is all that a toolchain sees where a knob chooses it.
#pragma once

#include "toolchain/ops.h"

// It points into itself, so it must not move.
struct fixed_task {
    struct build_task task;
    struct problem problem;
    struct spec spec;
    char *program;
    char *version;
    uint32_t *default_config;
};

// The number of compilers that the problem's configurations may have, and which one `config` has.
uint32_t fixed_task_count(const struct problem *problem);
uint32_t fixed_task_index(const struct problem *problem, const uint32_t *config);

// Borrows what `task` points to. The default configuration is the task's, with that compiler.
void fixed_task_init(struct fixed_task *out, const struct build_task *task, uint32_t index);
void fixed_task_clear(struct fixed_task *fixed);
