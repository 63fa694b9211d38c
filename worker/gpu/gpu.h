// The driver of a device that has memory of its own, such as OpenCL's or CUDA's. Checking,
// poisoning and flushing are written once, above it. A runtime does not survive a fork, so these
// are called only in a process that forks no more, and whose end frees whatever it holds.
#pragma once

#include "schema/records/device.h"
#include "schema/records/workload.h"

// One device of this machine.
struct gpu_unit {
    struct device device;
    uint64_t index;    // Among its back end's.
    char *lock_name;   // The same in every process, whatever its back end and its index there.
    bool is_processor; // It runs on this machine's cores.
};

struct gpu_units {
    struct gpu_unit *items;
    size_t count;
    char *absence; // Why there is none, or null.
};

struct gpu_arg {
    const char *name;
    enum arg_memory memory;
    void *buffer;     // From allocate(). Null for a scalar, and for local memory.
    const void *host; // A scalar's value, or an input's elements.
    size_t size;      // In bytes.
};

struct gpu_call {
    struct extent groups;
    struct extent local;
    const struct gpu_arg *args;
    size_t arg_count;
};

// The parts of an artifact.
struct gpu_code {
    const char *entry;
    const char *options;
    const char *bytes; // A NUL follows them.
};

// An input error is the candidate's fault, and any other the surroundings'.
struct gpu_ops {
    const char *backend;
    bool compiles; // load() runs a compiler.

    // Appends the devices, without their ABI and index.
    bool (*list)(struct gpu_units *out, struct error *err);
    void *(*open)(size_t index, struct error *err);

    // Transfers take effect in order, and those with the host are over when they return.
    void *(*allocate)(void *gpu, size_t size, struct error *err);
    void (*release)(void *gpu, void *buffer);
    bool (*upload)(void *gpu, void *to, size_t offset, const void *from, size_t size,
                   struct error *err);
    bool (*download)(void *gpu, void *from, size_t offset, void *to, size_t size,
                     struct error *err);
    bool (*copy)(void *gpu, void *to, void *from, size_t size, struct error *err);

    // Fails, leaving the device usable, if the kernel does not build or cannot take the call.
    void *(*load)(void *gpu, const struct gpu_code *code, const struct gpu_call *call,
                  struct error *err);
    void (*unload)(void *gpu, void *kernel);

    // May be null. Makes a runtime that compiles at the first launch do so. It may start a run,
    // which spoils the outputs, and returns once that is under way.
    bool (*rehearse)(void *gpu, void *kernel, const struct gpu_call *call, struct error *err);

    // Launches it `calls` times, which may be 0, waits until the device is idle, and gives the
    // device's own timing of them all.
    bool (*run)(void *gpu, void *kernel, const struct gpu_call *call, size_t calls, double *ns,
                struct error *err);
};

extern const struct gpu_ops opencl_driver;
extern const struct gpu_ops cuda_driver;

// Ends in null.
extern const struct gpu_ops *const gpu_drivers[];

// Null for any other back end.
const struct gpu_ops *gpu_driver_find(const char *backend);

// An input error if its work-group has more threads than the compiled kernel can take.
bool gpu_call_check_threads(const struct gpu_call *call, uint64_t most, struct error *err);

// The lock name of a device that has a UUID, to be freed.
NEVER_NULL char *gpu_uuid_name(const unsigned char uuid[16]);
