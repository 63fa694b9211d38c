// A lookup as the command line asks for it: SPEC or NAME, with --db or --join, --device, --shape,
// and --exact or --nearest.
#pragma once

#include "base/map.h"
#include "cli/stores/kernel_operand.h"

// clang-format off
#define OPTION_LOOKUP_DEVICE {"device", OPTION_TEXT, "KIND", \
    "a device, or part of its name (default: this CPU, or the only one)"}
#define OPTION_EXACT {"exact", OPTION_FLAG, NULL, "refuse another shape's or compiler's result"}
#define OPTION_NEAREST {"nearest", OPTION_FLAG, NULL, "borrow from the nearest tuned shape"}
// clang-format on

struct lookup_request {
    const struct arguments *args;
    struct kernel_operand kernel;
    struct spec_shape *shapes; // At least one. For a NAME, lookup_request_open() completes them.
    size_t shape_count;
    size_t asked_count; // A library adds shapes from the store after these.
    enum lookup_reach reach;
    struct store *store;
    struct lookup *lookup;
    struct map notes; // Those that have been printed.
};

// Reads the first operand and the options. What feeds a build borrows only with --nearest. Clear
// `out` whatever the result.
bool lookup_request_read(struct lookup_request *out, const struct arguments *args, bool feeds_build,
                         struct error *err);
void lookup_request_clear(struct lookup_request *lookup_request);

// Where either has no answer, the error ends in the command that would give it one.
bool lookup_request_open(struct lookup_request *lookup_request, struct error *err);
bool lookup_request_find(struct lookup_request *lookup_request, size_t shape, size_t top,
                         struct answer *out, struct error *err);

// Appends that command to `err`. `shape` is one of the lookup's, or null for all.
void lookup_request_suggest_run(const struct lookup_request *lookup_request,
                                const struct shape *shape, struct error *err);

// Prints a note on stderr, unless it has done so before. Frees `note`.
void lookup_request_note(struct lookup_request *lookup_request, char *note);
void lookup_request_notes(struct lookup_request *lookup_request, const char *lead,
                          const struct strings *notes);

// For what can hold only one configuration.
bool lookup_request_expect_one_shape(const struct lookup_request *lookup_request,
                                     struct error *err);

// After either has failed with `err` for want of a result or of a store, says so on stderr and
// answers with the spec's default, which has no device. After any other failure it stays false.
bool lookup_request_fall_back(struct lookup_request *lookup_request, size_t shape,
                              struct answer *out, struct error *err);

// Appends the compiler flags that knobs choose, if the spec has any. A store is not trusted to give
// them, so for a NAME that is an error.
bool lookup_request_knob_flags(const struct lookup_request *lookup_request,
                               const struct answer *answer, const struct pick *pick,
                               struct strings *out, struct error *err);
