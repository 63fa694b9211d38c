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
    bool is_buffer;   // Not a scalar, nor local memory.
    void *buffer;     // From allocate(). May be null until the kernel is to run.
    const void *host; // A scalar's value, or an input's elements.
    size_t size;      // In bytes.
};

// One launch of one of a program's kernels.
struct gpu_call {
    size_t kernel;
    struct extent groups;
    struct extent local;
    const struct gpu_arg *args;
    size_t arg_count;
};

struct gpu_calls {
    const struct gpu_call *items;
    size_t count;
};

// The parts of an artifact.
struct gpu_code {
    struct strings entries; // Its kernels' names.
    bool is_screen;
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

    // Gives a program. Fails, leaving the device usable, if it does not build or cannot take the
    // calls.
    void *(*load)(void *gpu, const struct gpu_code *code, struct gpu_calls calls,
                  struct error *err);
    void (*unload)(void *gpu, void *program);

    // May be null. Gives a program an arg that it holds in a variable of its own.
    bool (*fill_constant)(void *gpu, void *program, const struct gpu_arg *arg, struct error *err);

    // May be null. Makes a runtime that compiles at the first launch do so. It may start a run,
    // which spoils the outputs, and returns once that is under way.
    bool (*rehearse)(void *gpu, void *program, struct gpu_calls calls, struct error *err);

    // Makes the calls in order, `repeats` times over, which may be 0. Waits until the device is
    // idle, and gives the device's own timing of them all.
    bool (*run)(void *gpu, void *program, struct gpu_calls calls, size_t repeats, double *ns,
                struct error *err);
};

// An open device, which lasts as long as its process.
struct gpu {
    const struct gpu_ops *ops;
    void *driver; // What its operations take.
    const struct gpu_unit *unit;
    void *screen;   // The program in toolchain/templates/screen.cl.
    void *suspects; // Its verdicts: a word for each arg.
    size_t suspect_count;
    void *eviction_buffer; // Larger than the cache. Null until it is needed.
};

extern const struct gpu_ops opencl_driver;
extern const struct gpu_ops cuda_driver;

// Ends in null.
extern const struct gpu_ops *const gpu_drivers[];

// Null for any other back end.
const struct gpu_ops *gpu_driver_find(const char *backend);

// An input error if its work-group has more threads than the compiled kernel can take.
bool gpu_call_check_threads(const struct gpu_call *call, uint64_t most, struct error *err);

// As gpu_ops.load(), from an artifact. Appends to `check` the library with its check, if it has
// one. Null `check` is for the screen.
void *gpu_load(const struct gpu *gpu, int artifact, struct gpu_calls calls, struct text *check,
               struct error *err);

// The lock name of a device that has a UUID, to be freed.
NEVER_NULL char *gpu_uuid_name(const unsigned char uuid[16]);
