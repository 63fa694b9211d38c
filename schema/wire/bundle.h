// A command's artifact: what to run, how to read its result, and the files of its folder. The files
// that all of a task's candidates share make a bundle of their own, the workload's set-up.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

struct bundle_file {
    char *path; // Relative, without "..".
    uint64_t size;
    bool executable;
};

// A value that the program prints.
struct bundle_reading {
    char *name;    // Null if there is none to read.
    char *pattern; // May be null.
};

struct bundle {
    char *folder; // Where the steps run, among the files' paths. Null for the top.
    struct strings run;
    struct strings check; // May be empty, as may the next.
    struct strings reset;
    struct strings environment;
    struct bundle_reading objective;
    bool maximize;
    struct bundle_reading *metrics;
    size_t metric_count;
    struct bundle_reading checksum;
    char *expected;
    char *board;
    bool all_cores;
    struct bundle_file *files;
    size_t file_count;
};

// Appends the description, and then each file, read from under `root`. Sets their sizes.
bool bundle_pack(struct bundle *bundle, const char *root, struct text *out, struct error *err);

// Reads the description from a descriptor. Clear `out` either way.
bool bundle_read(int fd, struct bundle *out, struct error *err);

// Writes the files of the bundle that `fd` holds under `root`, over any that are there.
bool bundle_unpack(const struct bundle *bundle, int fd, const char *root, struct error *err);

// Advice to add to a step's failure, if its `messages` tell of a missing file. Otherwise "".
NEVER_NULL const char *bundle_advice(const char *messages);

void bundle_clear(struct bundle *bundle);
