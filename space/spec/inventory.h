// Gathers a kernel's files for its manifest, and hashes their contents into its version.
//
// The version takes each file's digest every time that the file is named or included, in an order
// that the contents decide. It takes no path, so a project can move.
#pragma once

#include "base/map.h"
#include "space/spec/spec.h"

enum file_use {
    FILE_DATA,
    FILE_CODE,   // Its #include lines are followed.
    FILE_KERNEL, // The same, and it is compiled into candidates, so it can use their knobs.
};

// For a file that may be either. A large one is data, and is not searched for #include.
static inline enum file_use file_use_by_size(int64_t bytes)
{
    return bytes > 1 << 20 ? FILE_DATA : FILE_CODE;
}

struct inventory {
    const struct spec *spec;
    struct spec_manifest *manifest;
    struct hasher *version;
    struct map places;              // From a path to its index among the manifest's files.
    struct map scanned;             // From a path to the highest `file_use` that it has had.
    struct strings header_folders;  // Where #include looks.
    struct strings defined_headers; // Strings in macros, which `#include MACRO` might name.
    char *computed_include;         // A file that has such an #include, or null.
    char *missing_header;           // A name in quotes that no folder has, or null.
    struct text kernel_text;        // Of every FILE_KERNEL, each followed by a newline.
    struct text other_code;         // The same of every FILE_CODE.
    size_t depth;
    uint64_t travelling_bytes; // Of the files with relative paths.
};

void inventory_clear(struct inventory *inventory);

// Paths here are absolute, or relative to the spec's folder.
// Puts a file in the manifest, but not in the version. The result lasts until the next addition.
const struct spec_file *inventory_list(struct inventory *inventory, const char *path,
                                       struct error *err);

// Puts a file, and the headers that it includes, in the manifest and the version.
bool inventory_add(struct inventory *inventory, const char *path, enum file_use use,
                   struct error *err);

// As inventory_add(), for each file that `#include "name"` in `folder` could mean.
bool inventory_add_header(struct inventory *inventory, const char *folder, const char *name,
                          enum file_use use, struct error *err);
