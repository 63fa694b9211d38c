// The arguments of one launch: the dataset's buffers, and its own scalars and scratch buffers.
#pragma once

#include "worker/measure/dataset.h"

union scalar {
    int64_t integer;
    double real;
};

// Each array has an item for each arg.
struct binding {
    const struct dataset *dataset;
    void **args;
    union scalar *scalars;
    struct buffer *scratch;
};

// Scratch buffers above `memory_limit` bytes are an input error. Clear `binding` either way.
bool binding_make(struct binding *binding, const struct dataset *dataset,
                  const struct launch *launch, double memory_limit, struct error *err);
void binding_clear(struct binding *binding);

// Zeroed for a scalar.
const struct buffer *binding_buffer(const struct binding *binding, size_t index);

// Fails, with the message for the user, if anything was written beside a buffer. Inputs need
// checking only until they are sealed.
bool binding_check_bounds(const struct binding *binding, bool inputs_too, struct error *why);

// Says which arg a faulting address is in or near, if there is one.
bool binding_explain_fault(const struct binding *binding, uintptr_t address, struct error *why);
