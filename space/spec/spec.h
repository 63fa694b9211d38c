// A user's description of a kernel, and all that follows from it on one shape.
#pragma once

#include "schema/records/backend.h"
#include "schema/records/device.h"
#include "schema/records/metrics.h"
#include "schema/records/workload.h"
#include "space/space.h"
#include "space/spec/command.h"
#include "space/spec/types.h"

struct spec_shape {
    struct shape shape;
    double weight;
};

// What is known of an arg before a shape is chosen.
struct spec_arg {
    char *name;
    struct type_layout layout;
    enum element_type type;     // Of the elements that a worker keeps it in,
    size_t item_length;         // and how many of them make one item.
    char *type_knob;            // Unless null, it chooses the type,
    enum element_type coarsest; // and this is the least precise of its choices.
    bool has_members;           // They are bytes, and the worker must know the layout.
    char *into; // Unless null, the scalar is an index into this buffer, passed as a pointer.
    enum arg_role role;
    enum arg_memory memory;
    char *amount;   // A scalar's value or a buffer's size, as an expression. Null if returned.
    char *fill;     // Of each element, as an expression, or null.
    char *file;     // Of inputs, or null.
    char *expected; // Of outputs, or null.
    double rtol;    // Negative for the default.
    double atol;    // Negative for the default.
    uint32_t align; // What callers guarantee, in bytes. 0 for an element's size.
    bool partial;
    bool redraws;        // The audit also draws values in place of the file's.
    bool uses_knobs;     // `amount` names one,
    bool uses_shape;     // or a shape variable.
    bool has_plain_fill; // `fill` is given as a number.
    bool is_returned; // An output of one element, which is the function's value and no parameter.
};

// One launch of an OpenCL or CUDA kernel.
struct spec_launch {
    char *entry;    // In CUDA it may be "ns::k<float, 4>".
    uint32_t *args; // Those that it takes, as indices among the spec's.
    size_t arg_count;
};

struct spec_launches {
    struct spec_launch *items;
    size_t count;
};

// What another tool's file, or a draft, holds beyond a spec.
struct spec_remarks {
    char *obstacle;          // Why only its space was read, or null.
    struct strings warnings; // What was not heeded.
    struct strings guesses;  // What a draft assumed.
    uint64_t trials;         // Its budget, or 0.
    double time_s;
};

void spec_remarks_clear(struct spec_remarks *remarks);

// Paths are as the spec gives them: absolute, or relative to `folder`.
struct spec {
    char *path;
    char *folder;
    char *name;
    char *entry;
    char *instance;      // The entry as the spec gives it, which in CUDA may be "ns::k<float, 4>".
    char *language;      // "c".
    char *compiler;      // Null for the toolchain's default.
    char *compiler_knob; // The knob in `compiler`, or null. See compilers.h.
    char *macro_prefix;  // Never null.
    struct strings sources;
    struct strings includes;  // Folders.
    struct strings libraries; // Names, as in -lm, or files: see spec_library_is_file().
    struct strings flags;
    struct strings depends;
    struct strings
        setup_calls; // If there are any, `setup` is the first source, which defines what they call,
    struct strings setup_sources; // with the help of these.
    struct strings generate;      // An argv, or empty.
    char *reference;              // A source with the same entry point, or null.
    char *setup;     // A source that defines `setup`, with the kernel's arguments, or null.
    char *samples;   // A label for the args' files, if they are only examples. Or null.
    char *check;     // A source that defines `check`, which judges the outputs, or null.
    char *threads;   // An expression, or null. With one, it is built with OpenMP.
    bool is_derived; // It has "schedule": "auto". See space/spec/schedule.h.
    bool reorder_sums;
    bool cold_cache;
    bool reentrant;            // Two threads may call it at once.
    bool constraints_complete; // A configuration is right on every shape that they admit.
    double timeout_s;
    double build_timeout_s;
    struct spec_arg *args;
    size_t arg_count;
    struct spec_launches launches;           // None unless it is for a GPU,
    struct spec_launches reference_launches; // and here, unless the reference runs there too.
    struct spec_shape *shapes;               // At least one, which may have no variables.
    size_t shape_count;
    bool shares_winner;           // It has several, and one configuration is to serve them all.
    char *shapes_file;            // The CSV file that they came from, or null.
    struct spec_command *command; // Null unless the language is "command".
    struct spec_command
        *steps; // That, or a kernel's own build step, which has no more. May be null.
    struct spec_goal goal;
    struct spec_remarks remarks;
    cJSON *document;         // Enough for spec_new() to read again, anywhere.
    bool is_in_memory;       // No file holds the document as it is.
    struct strings operands; // What names it on a command line: its path, and any options.
};

// A flag of derived schedules, which is dropped for processors that have no such choice.
#define FLAG_VECTOR_WIDTH "-mprefer-vector-width="

// The keys that a spec and an arg may have. Each list ends in null.
extern const char *const spec_keys[];
extern const char *const spec_arg_keys[];

// Takes over `document`, which is in our own format. results/formats/spec_file.h reads files.
// Here and below, an error about the spec starts with its path.
struct spec *spec_new(cJSON *document, const char *path, struct error *err);

// Another of the same document, which is then in memory.
struct spec *spec_copy(const struct spec *spec, struct error *err);
void spec_free(struct spec *spec);

// The last arg if the kernel returns it, else null.
const struct spec_arg *spec_returned(const struct spec *spec);

// The other args, which come first.
size_t spec_parameter_count(const struct spec *spec);

// True if the expression of an arg that is passed by value has `name` in it.
bool spec_passes(const struct spec *spec, const char *name);

// What a source's extension says, which may be no language that we know.
NEVER_NULL const char *spec_language_of(const char *source);

// The CPU's, unless the language is another's name.
const struct backend *spec_backend(const struct spec *spec);

// Appends the folders in which #include looks: those of "include", and those that flags name.
void spec_header_folders(const struct spec *spec, struct strings *out);

// Null unless it is a command for a board.
const char *spec_board(const struct spec *spec);

bool spec_library_is_file(const char *library);

// True if `word`, a library's file or "-lNAME", is a shared library that travels to the worker.
bool spec_library_is_preloaded(const struct spec *spec, const char *word);

// The shapes to work on: each of `texts` ("M=64,N=64") laid over the spec's first shape, or the
// spec's own if there is none. A variable that the spec lacks is an input error.
bool spec_choose_shapes(const struct spec *spec, const struct strings *texts,
                        struct spec_shape **shapes, size_t *count, struct error *err);
void spec_shapes_free(struct spec_shape *shapes, size_t count);

// For a shared winner: true if the shapes differ in this variable, and if this is one of them.
bool spec_shapes_differ_in(const struct spec *spec, const char *variable);
bool spec_shares_winner_with(const struct spec *spec, const struct shape *shape);

// The space alone, which needs no file.
struct space *spec_space(const struct spec *spec, const struct shape *shape, struct error *err);

// The same, less what a GPU's limits rule out. Constraints that name a limit hold if `device` is
// null, as they do above.
struct space *spec_space_on(const struct spec *spec, const struct shape *shape,
                            const struct device *device, struct error *err);

// As spec_space_on(), with a cache that serves this spec alone.
struct space *spec_space_from(const struct spec *spec, struct knob_cache *cache,
                              const struct shape *shape, const struct device *device,
                              struct error *err);

struct spec_file {
    char *path; // As in `struct spec`, normalised.
    struct digest digest;
    bool executable;
};

// What a kernel is made of. A copy of the spec and of these files, laid out alike, builds anywhere.
struct spec_manifest {
    struct spec_file *files; // Sources, local headers, libraries, inputs, generator, `depends`...
    size_t file_count;
    struct digest *libraries; // The shared ones among them, in the order to load them.
    size_t library_count;
    struct digest version;   // Of all that can change a result, and nothing else.
    struct strings warnings; // Such as a knob that no source mentions.

    // The shape variables that integer args pass, and that no code depends on.
    struct strings runtime_sizes;
    struct strings audited_sizes; // Those, and others that only a knob's values or a generator use.
};

// Reads every file. Fails if one is missing, or if the spec lacks what running needs.
bool spec_manifest(const struct spec *spec, struct spec_manifest *out, struct error *err);
void spec_manifest_clear(struct spec_manifest *manifest);

// A spec on one shape. Borrows the spec. Any number of threads may read it.
struct problem {
    const struct spec *spec;
    struct shape shape;
    struct space *space;
    struct workload workload; // Lacks what has to be built: set-up and reference.
    double flops;             // 0 if unknown.
    struct strings files;     // For a command: the manifest's relative paths.
    struct problem_formulas *formulas;
};

struct problem *problem_new(const struct spec *spec, const struct spec_manifest *manifest,
                            const struct shape *shape, struct error *err);

// With the space of spec_space_on().
struct problem *problem_new_on(const struct spec *spec, const struct spec_manifest *manifest,
                               const struct shape *shape, const struct device *device,
                               struct error *err);
void problem_free(struct problem *problem);

// Fills all of `out` but its artifact.
bool problem_launch(const struct problem *problem, const uint32_t *config, struct launch *out,
                    struct error *err);

// Turns a launch from problem_launch() into the reference's, if the spec has one.
bool problem_launch_reference(const struct problem *problem, const uint32_t *config,
                              struct launch *launch, struct error *err);

// The raw elements that an arg's "fill" over `i`, or else its "expected_fill", comes to. Leaves
// `out` empty if it has none. Takes tens of nanoseconds an element.
bool problem_fill(const struct problem *problem, size_t arg, bool expected, struct text *out,
                  struct error *err);

// Appends "NAME=value", with the macro prefix, for each knob and shape variable that is a macro.
void spec_macros(const struct spec *spec, const struct space *space, const struct shape *shape,
                 const uint32_t *config, struct strings *out);
