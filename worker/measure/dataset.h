// A workload's buffers: what candidates run on, and what they must produce.
#pragma once

#include "schema/records/fingerprint.h"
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
    bool is_random; // An input that nothing in the spec fixes, so it may be drawn again.
    bool *unstable; // The elements that a change in the inputs' last bits upsets, or null.

    // Only an audit changes these.
    struct placement placement; // Of `live`, or of a scratch buffer.
    unsigned char poison;       // What each byte of scratch starts as.
};

// How much has been measured to find the outputs' tolerances: see evidence.h.
enum evidence {
    EVIDENCE_OUTPUTS,
    EVIDENCE_SENSITIVITY,
    EVIDENCE_ROUNDING,
};

struct dataset {
    struct digest id;
    struct workload workload;
    struct buffer_file file; // For a GPU, where its buffers are. Otherwise it has no descriptor.
    struct dataset_arg *args;
    struct input_survey inputs;
    struct fingerprint reference_candidate;
    enum evidence evidence;
    bool forgives_unstable;     // Elements that evidence finds unstable are not compared.
    bool may_write_nothing;     // To a partial output, as a stencil does on a tiny size.
    bool has_infinities;        // Or NaNs, among what the reference gave.
    int float_flags;            // The exceptions that the reference raised.
    double reference_ns;        // What its run took, or 0.
    double reference_limit_ns;  // What it may take.
    bool time_varies;           // Some candidate's time has depended on the inputs' values.
    double start_up_ns;         // See race_start_up_ns().
    struct digest first_launch; // The first that was timed with no incumbent, as the default is,
    double first_launch_ns;     // and its time, or 0.
    int *libraries;             // Descriptors.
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

// A copy of a dataset that is ready. Whatever is expected of it later, its reference gives.
struct dataset *dataset_copy(const struct dataset *dataset, struct error *err);

// Another view of a GPU's dataset, which has only its buffers. Takes over its file's descriptor.
struct dataset *dataset_attach(const struct workload *workload, int file, struct error *err);

// Makes the inputs, and what outputs are reset to and compared with, read-only in this process.
void dataset_seal(const struct dataset *dataset);

// Where an input's values are kept between runs.
static inline const struct buffer *dataset_input(const struct dataset_arg *arg)
{
    return arg->spec->role == ARG_INOUT ? &arg->start : &arg->live;
}

// Fills `data` with the usual random values of input `index`. Set 0 is the one that is verified.
void dataset_draw(const struct dataset *dataset, size_t index, uint64_t set, void *data);

// See buffer_set_inherited().
void dataset_set_inherited(const struct dataset *dataset, bool inherited);

// Poisons the outputs, for ARG_OUT, or restores the in/out buffers, for ARG_INOUT.
void dataset_reset(const struct dataset *dataset, enum arg_role role);

// For each arg, a copy of its live contents, or null. The second frees them, as does the third,
// which accepts null.
void **dataset_save(const struct dataset *dataset, bool (*is_wanted)(const struct workload_arg *));
void dataset_restore(const struct dataset *dataset, void **copies);
void dataset_free_copies(const struct dataset *dataset, void **copies);

// On failure, `why` is the message for the user.
bool dataset_verify(const struct dataset *dataset, struct error *why);

// The worst comparison_error() among the outputs, or NaN if nothing is expected of any.
double dataset_error(const struct dataset *dataset);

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
