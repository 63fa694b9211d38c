// A workload's buffers: what candidates run on, and what they must produce.
#pragma once

#include "worker/measure/buffer.h"
#include "worker/measure/compare.h"

enum {
    DATASET_KEPT_WRONG = 2 // How many wrong candidates' outputs are remembered.
};

// Scalars and scratch buffers belong to a launch, and have no buffer here.
struct dataset_arg {
    const struct workload_arg *spec;
    struct buffer live;     // What the kernel gets.
    struct buffer start;    // Copied to `live` before each run. A real output needs none.
    struct buffer expected; // Of an output.
    struct buffer wrong[DATASET_KEPT_WRONG];
    struct tolerance tolerance;
};

struct dataset {
    struct digest id;
    struct workload workload;
    struct dataset_arg *args;
    struct input_survey inputs;
    double start_up_ns;                               // See race_start_up_ns().
    int *libraries;                                   // Descriptors.
    struct digest wrong_launches[DATASET_KEPT_WRONG]; // Whose outputs `wrong` holds.
    size_t wrong_count;                               // How many it has ever held.
};

// Gives a descriptor of the file with this digest, for the caller to close, or -1.
struct file_source {
    int (*open)(void *context, const struct digest *file, struct error *err);
    void *context;
};

// The memory that a workload's dataset takes, until a candidate is wrong.
double dataset_estimate_bytes(const struct workload *workload);
size_t dataset_bytes(const struct dataset *dataset);

// Fills the inputs, and the expected outputs that come from files. A file of the wrong size is an
// input error. The other answers are still to be found.
struct dataset *dataset_new(const struct digest *id, const struct workload *workload,
                            const struct file_source *files, struct error *err);
void dataset_free(struct dataset *dataset);

// See buffer_bequeath().
void dataset_bequeath(const struct dataset *dataset, bool inherited);

// Poisons the outputs, for ARG_OUT, or restores the in/out buffers, for ARG_INOUT.
void dataset_reset(const struct dataset *dataset, enum arg_role role);

// On failure, `why` is the message for the user.
bool dataset_verify(const struct dataset *dataset, struct error *why);

// The live output against the expected one.
struct comparison dataset_comparison(const struct dataset_arg *arg);

// The message for a kernel that did as `verb` says, `offset` bytes into a buffer or beside it.
void arg_describe_access(const struct workload_arg *arg, size_t buffer_size, intptr_t offset,
                         const char *verb, struct error *why);

static inline bool arg_is_output(const struct workload_arg *arg)
{
    return arg->role == ARG_OUT || arg->role == ARG_INOUT;
}

static inline bool arg_is_input(const struct workload_arg *arg)
{
    return arg->role == ARG_IN || arg->role == ARG_INOUT;
}
