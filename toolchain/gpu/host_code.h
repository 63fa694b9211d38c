// The parts of a GPU kernel's spec that run on the worker's processor: a set-up, a reference in C,
// and a check.
#pragma once

#include "toolchain/ops.h"

struct host_code;

// Borrows `task`. Null, with the attempt failed, if the check does not compile.
struct host_code *host_code_new(const struct build_task *task, struct attempt *attempt);
void host_code_free(struct host_code *code);

// As toolchain_ops.build_helper().
bool host_code_build_helper(struct host_code *code, struct attempt *attempt, const char *source,
                            const char *entry);

// Appends the library with this configuration's check, if the spec has one.
bool host_code_build_check(const struct host_code *code, struct attempt *attempt,
                           const uint32_t *config, struct text *out);
