// A lookup as the command line asks for it: SPEC or NAME, with --db or --join, --device, --shape,
// and --exact or --nearest.
#pragma once

#include "base/options.h"
#include "schema/lookup/lookup.h"

// clang-format off
#define OPTION_LOOKUP_DEVICE {"device", OPTION_TEXT, "KIND", \
    "a kind of device, or a part of its name (default: this CPU, or the only one)"}
#define OPTION_EXACT {"exact", OPTION_FLAG, NULL, "refuse another shape's or compiler's result"}
#define OPTION_NEAREST {"nearest", OPTION_FLAG, NULL, "borrow from the nearest tuned shape"}
// clang-format on

// A kernel, as an operand names it.
struct kernel_operand {
    const char *name;
    struct spec *spec; // Null for a NAME.
    struct spec_manifest manifest;
    struct digest_hex version;
};

// A file, or a word that can only be meant as one, is a spec. Clear `out` whatever the result.
bool kernel_operand_read(struct kernel_operand *out, const char *operand, struct error *err);
void kernel_operand_clear(struct kernel_operand *kernel);

// Borrows `kernel`.
struct lookup_subject kernel_operand_subject(const struct kernel_operand *kernel,
                                             const char *device);

struct inquiry {
    const struct arguments *args;
    struct kernel_operand kernel;
    struct spec_shape *shapes; // At least one. For a NAME, inquiry_open() completes them.
    size_t shape_count;
    enum lookup_reach reach;
    struct store *store;
    struct lookup *lookup;
};

// Reads the first operand and the options. What feeds a build borrows only with --nearest. Clear
// `out` whatever the result.
bool inquiry_read(struct inquiry *out, const struct arguments *args, bool feeds_build,
                  struct error *err);
void inquiry_clear(struct inquiry *inquiry);

// Where either has no answer, the error ends in the command that would give it one.
bool inquiry_open(struct inquiry *inquiry, struct error *err);
bool inquiry_find(struct inquiry *inquiry, size_t shape, size_t top, struct answer *out,
                  struct error *err);

// For what can hold only one configuration.
bool inquiry_expect_one_shape(const struct inquiry *inquiry, struct error *err);

// True if the store's file does not exist.
bool inquiry_lacks_store(const struct inquiry *inquiry);
