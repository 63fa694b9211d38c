// Finds the configuration that a store recommends. Every kind of lookup goes through here.
// A failure of kind ERROR_NO_ANSWER says why, and what the store has instead.
#pragma once

#include "schema/records/device.h"
#include "schema/store/store.h"
#include "space/spec/spec.h"

// Whose results are wanted: a spec's, or by name the newest version's.
struct lookup_subject {
    const char *kernel;
    const char *device; // A kind, or a part of one. Null for the default.

    // All of these, or none.
    const struct spec *spec;
    const char *version;
    const char *backend;
    char *(*identify_compiler)(const struct spec *spec, const struct device *device,
                               struct error *err);
};

// One version of a kernel on one kind of device. It caches what it reads, so make a new one once
// the store has changed. It belongs to one thread at a time.
struct lookup;

// For reading. A missing file is no answer, and not bad input: nothing has been tuned into it.
struct store *lookup_open_store(const char *path, struct error *err);

// Borrows the store and the spec. Where the device is ambiguous, an input error lists them.
struct lookup *lookup_new(struct store *store, const struct lookup_subject *subject,
                          struct error *err);
void lookup_free(struct lookup *lookup);

// The kind that it has settled on.
const char *lookup_device(const struct lookup *lookup);

// Fills in the variables that a user left out: from the spec, or from the only shape that fits.
bool lookup_complete_shape(struct lookup *lookup, struct shape *shape, struct error *err);

enum lookup_reach {
    LOOKUP_EXACT,      // This shape, with this compiler.
    LOOKUP_SAME_SHAPE, // Or with an older compiler.
    LOOKUP_NEAREST,    // Or else from the nearest shape that has a configuration valid here.
};

struct pick {
    char *config;      // JSON.
    uint32_t *choices; // In the answer's space, if it has one.
    double cost;       // On the shape that it was measured on.
    double spread;     // From outcome_spread().
    bool audited;      // It has passed the audit on this shape, under today's terms.
    char *metrics;     // As in an outcome.
    char *assumptions; // If so, what it was found to assume, a sentence a line. Or null.
};

struct answer {
    struct pick *picks; // Best first. At least one.
    size_t pick_count;
    struct shape shape;
    struct space *space; // On `shape`. Null without a spec. Use it only while the lookup lasts.
    char *from_shape;    // JSON. Null unless the answer is borrowed from another shape.
    char *compiler;      // What the first pick was measured with. Empty if unknown.
    char *new_compiler;  // Null unless `compiler` has given way to it.
    char *task_compiler; // As `compiler`, but with all that a knob may choose.
    char *origin;        // Null unless they were imported.
    struct objective objective;
    double flops;           // Of the shape that they were measured on, or 0.
    bool is_for_all_shapes; // It is a shared winner, and no one shape was asked for.
    bool is_earlier;        // The picks are an earlier version's, and so are their costs.
    bool has_own_limits;    // They were asked for, in place of the spec's.
    bool may_lack_trials;   // That are within those: slower ones were cut off, or left out.

    // These last as long as the lookup.
    const char *kernel;
    const char *device;
    const char *version;           // Null if imported.
    const char *compiler_in_force; // As `task_compiler`.
    const struct spec *spec;       // Null if `space` is.
};

// Finds up to `top` configurations. `shape` is complete. Clear `out` whatever the result.
bool lookup_find(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                 size_t top, struct answer *out, struct error *err);

// The same among the results of the last earlier version that has any, fitted to today's knobs.
// None counts as audited. There is no answer if today's version has results there, or without a
// spec.
bool lookup_find_earlier(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                         const struct strings *limits, size_t top, struct answer *out,
                         struct error *err);

// As lookup_find(), under other `limits`, which may be null. They replace the spec's on the same
// metrics.
bool lookup_find_within(struct lookup *lookup, const struct shape *shape, enum lookup_reach reach,
                        const struct strings *limits, size_t top, struct answer *out,
                        struct error *err);
void answer_clear(struct answer *answer);
void answer_remove_pick(struct answer *answer, size_t index);

// Sets `compiler` and `new_compiler`, for the pick that is now the first.
void answer_name_compiler(struct answer *answer);

// True if its shape is one of those that share a winner. Their task is filed under the first.
bool answer_is_shared(const struct answer *answer);
const struct shape *answer_task_shape(const struct answer *answer);

// "M=64,N=64", or "all 3 shapes".
NEVER_NULL char *answer_shape_text(const struct answer *answer);

// True if we checked the picks' outputs on this very shape.
static inline bool answer_is_verified(const struct answer *answer)
{
    return !answer->from_shape && !answer->origin;
}

// A task's spec, whose files are not at hand. Null if there is none that we can read.
struct spec *lookup_stored_spec(const char *text, const char *kernel);

// As spec_space_from(), for a device_json(), which may be null.
struct space *lookup_space(const struct spec *spec, struct knob_cache *cache,
                           const struct shape *shape, const char *description, struct error *err);

// The same for a task's shape_json(). Null if the spec has no space there.
struct space *lookup_tuned_space(const struct spec *spec, struct knob_cache *cache,
                                 const char *shape, const char *description);
