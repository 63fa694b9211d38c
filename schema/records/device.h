// A kind of device: its model, its instruction sets and an optional label, never a host name.
#pragma once

#include "base/json.h"
#include "base/machine/cpu.h"

// What an OpenCL or CUDA device can take. Constraints may name these.
enum device_limit {
    DEVICE_MAX_THREADS, // In a work-group,
    DEVICE_MAX_X,       // and along each of its axes.
    DEVICE_MAX_Y,
    DEVICE_MAX_Z,
    DEVICE_LOCAL_MEMORY, // Bytes for a work-group.
    DEVICE_COMPUTE_UNITS,
    DEVICE_CACHE, // Bytes in the last level.
    DEVICE_LIMIT_COUNT,
};

extern const char *const device_limit_names[DEVICE_LIMIT_COUNT];

// For OpenCL and CUDA, `abi` is the host's, and `features` is the platform or the architecture.
struct device {
    char *backend;  // "cpu", "opencl" or "cuda".
    char *model;    // "AMD EPYC 7763".
    char *abi;      // A GNU triplet: "x86_64-linux-gnu".
    char *features; // Sorted, separated by spaces, and usable here (the OS supports them).
    char *label;    // Null unless the worker was given one.
    char *driver;   // Its version, which is no part of the kind. Null for a processor.
    int64_t limits[DEVICE_LIMIT_COUNT];
    size_t limit_count; // 0 for a processor.
    int64_t l1_bytes;   // A core's caches for data, which are no part of the kind. 0 if unknown.
    int64_t l2_bytes;
    char
        *core_kind; // "P-cores". Null unless the processor is hybrid, with one model for all cores.
};

// This machine's processor, without a label, as the quickest cores that this thread may use make
// it.
void device_probe_cpu(struct device *out);

// Appends the kind of that device, and then those of a hybrid processor's other cores, by speed.
void device_list_cpu_kinds(struct strings *out);

// Whatever its label and its kind of core.
bool device_is_this_machine(const struct device *device);

// The back end of a board, on which a worker beside it runs commands. Its model is its name.
#define DEVICE_BOARD "board"

// An input error unless `name` can be a board's.
bool device_check_board(const char *name, struct error *err);

// Turns the host's processor into the board that is attached to it.
void device_become_board(struct device *device, const char *name);

// The short, readable name that tasks, lookups and --device use. Equal only for equal devices.
NEVER_NULL char *device_kind(const struct device *device);

// The vector registers of a processor of this kind. All 0 for any other name, such as a GPU's.
struct cpu_vectors device_kind_vectors(const char *kind);

// True if `wanted` is "all", the kind, or a part of it in any letter case.
bool device_kind_matches(const char *kind, const char *wanted);

// True if it matches one of `wanted`, or the list is empty.
bool device_kind_is_wanted(const char *kind, const struct strings *wanted);

NEVER_NULL char *device_json(const struct device *device);
bool device_read(struct device *out, const struct json *object, struct error *err);

// Reads what device_json() wrote. Null is an error.
bool device_from_json(struct device *out, const char *json, struct error *err);

struct device device_copy(const struct device *device);
void device_clear(struct device *device);
