// Presents a kernel's check as a task of its own, whose entry is `check`, so that it is compiled as
// a kernel is. Its objects are linked with each candidate's, whose functions it may call.
#pragma once

#include "toolchain/ops.h"

// These borrow from the kernel's, which must outlive them.
struct check_task {
    struct spec spec;
    struct problem problem;
    struct build_task task;
};

// Fails the attempt if the check's parameters are not the kernel's. `check` must not move. Clear it
// whatever the result; a zeroed one may be cleared too.
bool check_task_init(struct check_task *check, const struct build_task *kernel,
                     struct attempt *attempt);
void check_task_clear(struct check_task *check);
