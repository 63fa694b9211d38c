// The buffers that a launch takes in another type than the dataset's. Each has its own memory on
// the device, and is converted on the host.
#pragma once

#include "worker/gpu/gpu_binding.h"

// Gives one such arg its memory and its contents.
bool gpu_conversion_allocate(const struct gpu_binding *binding, size_t index, struct error *err);

// As binding_reset().
bool gpu_conversion_reset(const struct gpu_binding *binding, enum arg_role role, struct error *err);

// Brings the outputs into the dataset's buffers on the device, to be checked there as any others.
// An input error if the kernel changed an input, or wrote beyond a buffer.
bool gpu_conversion_receive(const struct gpu_binding *binding, struct error *why);
