// A command's artifact: what to run, how to read its result, and the files of its folder. The files
// that all of a task's candidates share make a parcel of their own, the workload's set-up.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

struct parcel_file {
    char *path; // Relative, without "..".
    uint64_t size;
    bool executable;
};

// A value that the program prints.
struct parcel_reading {
    char *name;    // Null if there is none to read.
    char *pattern; // May be null.
};

struct parcel {
    char *folder; // Where the steps run, among the files' paths. Null for the top.
    struct strings run;
    struct strings check; // May be empty, as may the next.
    struct strings reset;
    struct strings environment;
    struct parcel_reading objective;
    bool maximize;
    struct parcel_reading checksum;
    char *expected;
    char *board;
    bool all_cores;
    struct parcel_file *files;
    size_t file_count;
};

// Appends the description, and then each file, read from under `root`. Sets their sizes.
bool parcel_pack(struct parcel *parcel, const char *root, struct text *out, struct error *err);

// Reads the description from a descriptor. Clear `out` either way.
bool parcel_read(int fd, struct parcel *out, struct error *err);

// Writes the files of the parcel that `fd` holds under `root`, over any that are there.
bool parcel_unpack(const struct parcel *parcel, int fd, const char *root, struct error *err);

// Advice to add to a step's failure, if its `messages` tell of a missing file. Otherwise "".
NEVER_NULL const char *parcel_advice(const char *messages);

void parcel_clear(struct parcel *parcel);
