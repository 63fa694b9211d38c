// Reads what a user names as a kernel: a spec's file, or a C source, whose spec is drafted.
#pragma once

#include "space/spec/spec.h"

// Each member may be null.
struct spec_options {
    const char *entry;              // For a source: the function to tune,
    const struct strings *includes; // and folders of headers, from the current folder.
    const struct strings *shapes;   // Those to work on, as spec_choose_shapes() takes them.
};

// True if the path is that of a source, and not of a spec.
bool spec_path_is_source(const char *path);

// A derived schedule comes analysed for the chosen shapes. `options` may be null.
struct spec *spec_read(const char *path, const struct spec_options *options, struct error *err);
