// What a worker's jobs may reach.
#pragma once

#include "base/sandbox/sandbox_policy.h"

// As sandbox_policy_read(). Also grants the worker's devices, and hides its token.
bool job_policy_read(struct sandbox_policy *out, const struct arguments *args,
                     const struct log *log, struct error *err);
