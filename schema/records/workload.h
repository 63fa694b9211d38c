// What a worker needs to measure a candidate, fully resolved: no expressions, knobs or paths.
// Files are named by the digest of their contents.
#pragma once

#include <stdint.h>

#include "base/hash.h"

// Limits on what travels: any one file, and all of a command's files together.
enum {
    WORKLOAD_FILE_GIB = 16,
    WORKLOAD_BUNDLE_GIB = 1,
};

enum element_type {
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_INT16,
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64,
    ELEMENT_UINT64,
    ELEMENT_HALF,
    ELEMENT_BFLOAT16,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_TYPE_COUNT,
};

struct element_info {
    const char *name;   // As a spec spells it.
    const char *c_type; // Needs no header.
    size_t size;
    bool is_real;
    bool is_signed;
};

extern const struct element_info element_infos[ELEMENT_TYPE_COUNT];

enum arg_role {
    ARG_IN,
    ARG_OUT,
    ARG_INOUT,
    ARG_SCRATCH, // Neither filled nor checked. Its size may depend on knobs.
    ARG_SCALAR,  // Its value may depend on knobs.
    ARG_ROLE_COUNT,
};

// Where an OpenCL or CUDA kernel finds a buffer.
enum arg_memory {
    MEMORY_GLOBAL,
    MEMORY_LOCAL,    // Scratch for a work-group. In CUDA it is dynamic shared memory, and no
                     // parameter.
    MEMORY_CONSTANT, // In CUDA it is the __constant__ variable of its name, and no parameter.
    MEMORY_GLOBAL_AND_CONSTANT, // In CUDA it is that variable, and a parameter too.
    MEMORY_COUNT,
};

// Raw elements, from `offset` to the end of a file. No file if the digest is not set.
struct arg_data {
    struct digest file;
    uint64_t offset;
    uint64_t process;    // Unless it is 0, the file is read where this process of the worker's
    uint64_t descriptor; // machine holds it open.
};

// Numbers of one type in a row, within each of a buffer's structs.
struct arg_member {
    char *name;
    enum element_type type;
    uint64_t offset;
    uint64_t length;
    bool has_range;
    double low;
    double high;
};

struct workload_arg {
    char *name;
    enum element_type type;
    enum arg_role role;
    uint64_t count; // Elements. A launch gives a scratch buffer's.
    uint32_t align; // What callers guarantee, in bytes. 0 for an element's size.
    bool has_range; // Inputs are uniform in [low, high]. Equal ends give a constant, also to
                    // scratch.
    double low;
    double high;
    struct arg_data input;
    bool redraws; // The audit also draws values in place of `input`.
    struct arg_data expected;
    double rtol; // Negative for the default.
    double atol; // Negative for the default.
    bool partial;
    bool left_to_check; // An output that only the spec's check judges. One whose size depends on
                        // knobs has the role of scratch.
    bool has_original;  // The check also gets what it held before the call.
    enum arg_memory memory;
    enum element_type precision; // If real: a coarser type that some candidates compute in.

    // With members, its elements are the bytes of structs of this size. A scalar is one of them,
    // whose members' ranges are its values.
    uint64_t item_size;
    struct arg_member *members;
    size_t member_count;
};

// A scalar's value, in the member that suits its type, or a scratch buffer's count.
struct arg_value {
    int64_t integer;
    double real;
    uint64_t other_type; // 1 plus the element type that a knob chose, or 0.
};

// The arg as a launch with this value takes it. It borrows from `arg`.
struct workload_arg arg_as_launched(const struct workload_arg *arg, struct arg_value value);

// The real type whose rounding a tolerance must allow for.
static inline enum element_type arg_precision(const struct workload_arg *arg)
{
    return element_infos[arg->precision].is_real ? arg->precision : arg->type;
}

enum {
    LAUNCH_AXES = 3,
    LAUNCH_ALL_CORES = 0, // As its threads.
};

struct extent {
    uint64_t sizes[LAUNCH_AXES];
    size_t count;
};

// One launch of an OpenCL or CUDA kernel.
struct grid {
    struct extent groups; // How many work-groups,
    struct extent local;  // and how many threads in each.
    uint32_t *args;       // Those that it takes, as indices among the workload's.
    size_t arg_count;
};

// One candidate, ready to run. An artifact for the CPU is a shared library that exports
// `void tune_call(void **args)`, where args[i] points to a buffer or to a scalar's value.
// With a check, it also exports `int tune_check(void **args)`, whose args go on with the originals.
// One for OpenCL or CUDA is each grid's kernel's name on a line, a NUL, build options, a NUL,
// source or a cubin, any library with the check, and that library's size as a uint64_t.
struct launch {
    struct digest artifact;
    uint32_t threads;
    struct arg_value *values; // One an arg.
    size_t value_count;
    uint64_t code_size; // Of the kernel in the artifact, or 0.
    struct grid *grids; // In order. None for what runs on the host.
    size_t grid_count;
};

// All that a task's candidates share.
struct workload {
    char *backend;         // The name of one of `backends`.
    struct digest version; // The kernel's, which all of its shapes share.
    struct workload_arg *args;
    size_t arg_count;
    struct launch setup;     // If its artifact is set, it runs on the host once inputs are filled.
    struct launch reference; // Gives the outputs that have no `expected`.
    bool reference_is_candidate; // The spec has no reference, and this configuration stands in.
    struct digest *libraries;    // Shared libraries to load, in order, before any artifact.
    size_t library_count;
    bool has_check;
    bool cold_cache;
    bool forgives_noise;    // Outputs that the reference cannot repeat are not compared.
    bool one_caller;        // No two threads call the kernel at once.
    double timeout_s;       // For one run.
    double build_timeout_s; // For a driver's compiler.
    struct launch screen;   // For OpenCL and CUDA: the kernel that checks buffers on the device.
};

struct launch launch_copy(const struct launch *launch);
void launch_clear(struct launch *launch);
void launch_clear_grids(struct launch *launch);

// SIZE_MAX for all cores.
static inline size_t launch_threads(const struct launch *launch)
{
    return launch->threads == LAUNCH_ALL_CORES ? SIZE_MAX : launch->threads;
}

// Equal for launches that would measure the same thing.
struct digest launch_digest(const struct launch *launch);
bool launch_equal(const struct launch *a, const struct launch *b);

// What one run of a set-up, a reference or a check may take.
static inline double workload_helper_limit_ns(const struct workload *workload)
{
    return 1e9 * (10 * workload->timeout_s + 10);
}

struct workload workload_copy(const struct workload *workload);
void workload_clear(struct workload *workload);
