// The arguments of one launch on a GPU: the dataset's buffers, and its own scalars and scratch.
#pragma once

#include "worker/gpu/gpu_buffers.h"
#include "worker/measure/binding.h"

struct gpu_binding {
    const struct gpu_buffers *buffers;
    struct binding host;  // With copies of the scratch that stands for outputs.
    struct gpu_arg *args; // One for each of the workload's.
    struct gpu_call *calls;
    size_t call_count;
};

// Leaves the args without buffers, which is enough to load a program. Clear it either way.
bool gpu_binding_make(struct gpu_binding *binding, const struct gpu_buffers *buffers,
                      const struct launch *launch, struct error *err);
void gpu_binding_clear(struct gpu_binding *binding);

// Gives them buffers, once the dataset is on the device. Scratch that does not fit is an input
// error, after which it may be called again.
bool gpu_binding_allocate(struct gpu_binding *binding, const struct launch *launch,
                          struct error *err);

// As binding_reset().
bool gpu_binding_reset(const struct gpu_binding *binding, enum arg_role role, struct error *err);

// Brings the scratch that stands for outputs to the host, and checks for writes beyond it.
bool gpu_binding_fetch(const struct gpu_binding *binding, struct error *why);

static inline struct gpu_calls gpu_binding_calls(const struct gpu_binding *binding)
{
    return (struct gpu_calls){binding->calls, binding->call_count};
}
