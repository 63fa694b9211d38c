// Describes each back end, for the spec, the toolchains, the server, the CLI and the worker. Its
// operations are a `struct toolchain_ops`, which builds, and a `struct runner_ops`, which runs.
#pragma once

#include <stdbool.h>

enum backend_id {
    BACKEND_CPU,
    BACKEND_OPENCL,
    BACKEND_CUDA,
    BACKEND_COMMAND,
    BACKEND_COUNT,
};

// What an audit can vary from one call to another.
enum audit_check {
    AUDIT_SCRATCH = 1 << 0,
    AUDIT_ALIGNMENT = 1 << 1,
    AUDIT_GUARDS = 1 << 2,
    AUDIT_VALUES = 1 << 3,
    AUDIT_STATE = 1 << 4,
    AUDIT_THREADS = 1 << 5,
    AUDIT_SIZES = 1 << 6,
    AUDIT_SANITIZER = 1 << 7,
};

struct backend {
    enum backend_id id;
    const char *name;      // In a workload. For all but the CPU's, also a spec's "language".
    const char *device;    // The `backend` of the devices that run it.
    const char *extension; // Of its sources, if they have one of their own.

    // A launch has "global" and "local" sizes, within the limits of a device that is chosen by
    // --backend and --device, and that takes a while to open.
    bool is_gpu;

    bool needs_optimisation;  // Its compilers optimise only if a flag asks them to.
    bool has_qualified_entry; // An entry may be "ns::k<float, 4>".
    unsigned audit_checks;    // 0 if its winners are not audited.
};

extern const struct backend backends[BACKEND_COUNT];

// Null for an unknown name.
const struct backend *backend_named(const char *name);
