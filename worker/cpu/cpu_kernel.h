// Runs a shared library's tune_call() in this process, whose end frees what was loaded.
#pragma once

#include "worker/measure/checker.h"

// As dlopen(), after the dataset's own libraries.
void *cpu_library_open(const struct dataset *dataset, int artifact, struct error *err);

// Loads the plan's artifact, to be called on the binding, which must outlive it. Null if it fails.
// An input error is the candidate's fault, and any other the surroundings'.
struct cpu_kernel *cpu_kernel_load(const struct turn *turn, const struct binding *binding,
                                   const struct launch *launch, struct error *err);

// Gives the nanoseconds that the calls took in all.
double cpu_kernel_run(const struct cpu_kernel *kernel, size_t calls);

// Null if the artifact has no check.
struct checker *cpu_kernel_checker(const struct cpu_kernel *kernel);

// Drops one of the buffers from the caches. Only for a workload with a cold cache.
void cpu_kernel_evict(const struct cpu_kernel *kernel, const struct buffer *buffer);
