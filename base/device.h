// A kind of device: its model, its instruction sets and an optional label, never a host name.
#pragma once

#include "base/json.h"

struct device {
    char *backend;  // "cpu".
    char *model;    // "AMD EPYC 7763".
    char *abi;      // A GNU triplet: "x86_64-linux-gnu".
    char *features; // Sorted, separated by spaces, and usable here (the OS supports them).
    char *label;    // Null unless the worker was given one.
};

// This machine's processor, without a label. Takes microseconds.
void device_probe_cpu(struct device *out);

// The short, readable name that tasks, lookups and --device use. Equal only for equal devices.
NEVER_NULL char *device_kind(const struct device *device);

// True if `wanted` is "all", the kind, or a part of it in any letter case.
bool device_kind_matches(const char *kind, const char *wanted);

NEVER_NULL char *device_json(const struct device *device);
bool device_read(struct device *out, const struct json *object, struct error *err);

struct device device_copy(const struct device *device);
void device_clear(struct device *device);
