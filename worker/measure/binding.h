// The arguments of one launch: the dataset's buffers, and its own scalars and scratch buffers.
#pragma once

#include "worker/measure/dataset.h"

// Each array has an item for each arg.
struct binding {
    const struct dataset *dataset;
    struct workload_arg *specs; // With the types that this launch takes.
    void **args;
    void **scalars;
    struct buffer *own; // Scratch, and the dataset's buffers where they need another type.
};

// Scratch buffers above `memory_limit` bytes are an input error. Clear `binding` either way.
bool binding_make(struct binding *binding, const struct dataset *dataset,
                  const struct launch *launch, double memory_limit, struct error *err);
void binding_clear(struct binding *binding);

// A scalar arg's bytes, to be freed.
NEVER_NULL void *scalar_new(const struct workload_arg *arg, struct arg_value value);

// As dataset_reset(), and for the scratch that scratch_is_reset() with that role.
void binding_reset(const struct binding *binding, enum arg_role role);

// Brings the buffers of this role that have another type up to date with the dataset's.
void binding_send(const struct binding *binding, enum arg_role role);

// The reverse, for the outputs and perhaps the inputs.
void binding_receive(const struct binding *binding, bool inputs_too);

static inline bool binding_converts(const struct binding *binding, size_t index)
{
    const struct dataset_arg *arg = &binding->dataset->args[index];
    return arg->live.data && binding->specs[index].type != arg->spec->type;
}

static inline bool arg_is_filled_scratch(const struct workload_arg *arg)
{
    return arg->role == ARG_SCRATCH && arg->has_range;
}

// Scratch that has a "fill" is restored as in/out buffers are. One that stands for an output is
// poisoned.
static inline bool scratch_is_reset(const struct workload_arg *arg, enum arg_role role)
{
    return arg->role == ARG_SCRATCH &&
           (arg->has_range ? role == ARG_INOUT : role == ARG_OUT && arg->left_to_check);
}

// With its "fill", or else with `poison` in every byte.
void scratch_fill(const struct workload_arg *arg, unsigned char poison, void *data, size_t size);

// Puts in `out` the args of a function on the host, which has none for a GPU's local memory, and
// says how many they are.
size_t binding_host_args(const struct binding *binding, void **out);

// Zeroed for a scalar.
const struct buffer *binding_buffer(const struct binding *binding, size_t index);

// Fails, with the message for the user, if anything was written beside a buffer. Inputs need
// checking only until they are sealed.
bool binding_check_bounds(const struct binding *binding, bool inputs_too, struct error *why);

// Says which arg a faulting address is in or near, if there is one.
bool binding_explain_fault(const struct binding *binding, uintptr_t address, struct error *why);
