// Turns a configuration into an artifact for a device.
#pragma once

#include <sched.h>
#include <stdatomic.h>

#include "base/machine/cores.h"
#include "schema/records/device.h"
#include "space/spec/spec.h"

// The workers' back end that runs this spec's artifacts: "cpu". Null for an unknown language.
const char *toolchain_backend(const struct spec *spec);

// Fails, naming what to install, if the language is unknown or a generator's interpreter is
// missing.
bool toolchain_check(const struct spec *spec, struct error *err);

// The name and version of the compiler that builds `spec` for `device`, to be freed. If it is
// missing, the error names its package. Takes a millisecond or two. Where a knob chooses the
// compiler, this is the list that space/spec/compilers.h describes.
char *compiler_identify(const struct spec *spec, const struct device *device, struct error *err);

// The same for one value of that knob. If there is no such knob, `space` and `choice` are ignored.
char *compiler_identify_choice(const struct spec *spec, const struct space *space, uint32_t choice,
                               const struct device *device, struct error *err);

// Appends "NAME=value" for each knob, part of a knob and shape variable, as text_fill() takes them.
void toolchain_values(const struct space *space, const struct shape *shape, const uint32_t *config,
                      struct strings *out);

// Appends the flags that a configuration is compiled with, apart from its macros: the spec's, with
// each "{KNOB}" replaced, -O3 if they choose no level for a processor, and -fopenmp if the spec has
// threads.
void toolchain_flags(const struct spec *spec, const struct space *space, const struct shape *shape,
                     const uint32_t *config, struct strings *out);

// Appends those of them that knobs or the shape choose, after that -O3.
void toolchain_chosen_flags(const struct spec *spec, const struct space *space,
                            const struct shape *shape, const uint32_t *config, struct strings *out);

// Appends `flags`, with `meaning` in place of -march=native. For a processor that `is_remote`,
// nothing is tuned for this one.
void toolchain_resolve_native(const struct strings *flags, const struct strings *meaning,
                              bool is_remote, struct strings *out);

// Removes those that we add to a spec's, where the processor's compiler would not know them.
void toolchain_drop_foreign_flags(struct strings *flags, const char *abi);

// Where and how one build runs.
struct build_place {
    const cpu_set_t *cpus;     // May be null.
    const atomic_bool *cancel; // May be null.
    struct cores_seat *seat;   // Null if the build is never to stop for timing.
};

// Builds one problem's candidates for one device. Any number of threads may build at once.
struct builder;

struct build_cache;

struct builder_options {
    const char *folder;             // An empty folder for its own files; the caller removes it.
    const struct strings *launcher; // Goes before compile commands: ccache, distcc. May be empty.
    struct build_cache *cache; // Shared with the builders of the spec's other shapes. May be null.
    const char *compiler; // From compiler_identify(), and borrowed. If null, any compiler will do.
};

// Borrows the problem. Blocks while it prepares what no candidate can be built without.
struct builder *builder_new(const struct problem *problem, const struct device *device,
                            const struct builder_options *options, const struct build_place *place,
                            struct error *err);
void builder_free(struct builder *builder);

// Checks the entry's signature, and builds the set-up, the reference and the screen, while other
// threads may build candidates. A mistake in those is an input error. One thread at a time.
bool builder_build_helpers(struct builder *builder, const struct build_place *place,
                           struct error *err);

// Once those are built. Empty where the spec has none. A command's set-up is the bundle of its
// files.
const struct text *builder_setup(const struct builder *builder);
const struct text *builder_reference(const struct builder *builder);
const struct text *builder_screen(const struct builder *builder);

// What problem_fill() gives, which builder_new() has worked out.
const struct text *builder_fill(const struct builder *builder, size_t arg, bool expected);

enum build_status {
    BUILD_DONE,
    BUILD_ERROR,   // The configuration's fault.
    BUILD_TIMEOUT, // The same, having twice exceeded `build_timeout`.
    BUILD_INVALID, // The generator ruled it out, which costs no trial.
    BUILD_FAULT, // Of the surroundings (no compiler, a full disk, a killed compiler), or cancelled.
    BUILD_OUTDATED, // The compiler is no longer the one in the builder's options.
};

struct build {
    enum build_status status;
    struct text artifact; // Equal code gives equal bytes, whatever the macros or the folder.
    struct text commands; // A line each, as a shell would take them.
    struct text output;   // The compiler's messages, or why it failed.
    uint64_t code_size;   // Of the kernel alone, for a processor. Else 0.
    double took_ms;       // When it was first made, apart from standing still for timing.
};

// Blocks. Leaves no file behind.
void builder_build(struct builder *builder, const uint32_t *config, const struct build_place *place,
                   struct build *out);
void build_clear(struct build *build);
