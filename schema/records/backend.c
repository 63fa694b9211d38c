#include "schema/records/backend.h"

#include <string.h>

// A GPU places its own buffers, and runs one launch at a time. Its kernels keep no state but in
// buffers, which the other values are put in anyway.
enum {
    GPU_CHECKS = AUDIT_SCRATCH | AUDIT_VALUES | AUDIT_SIZES,
    CPU_CHECKS =
        GPU_CHECKS | AUDIT_ALIGNMENT | AUDIT_GUARDS | AUDIT_STATE | AUDIT_THREADS | AUDIT_SANITIZER,
};

const struct backend backends[BACKEND_COUNT] = {
    {BACKEND_CPU, "cpu", "cpu", .needs_optimisation = true, .has_qualified_entry = true,
     .audit_checks = CPU_CHECKS},
    {BACKEND_OPENCL, "opencl", "opencl", ".cl", .is_gpu = true, .audit_checks = GPU_CHECKS},
    {BACKEND_CUDA, "cuda", "cuda", ".cu", .is_gpu = true, .has_qualified_entry = true,
     .audit_checks = GPU_CHECKS},
    {BACKEND_COMMAND, "command", "cpu", .needs_optimisation = true},
};

const struct backend *backend_named(const char *name)
{
    for (size_t i = 0; name && i < BACKEND_COUNT; i++) {
        if (strcmp(backends[i].name, name) == 0) {
            return &backends[i];
        }
    }
    return NULL;
}
