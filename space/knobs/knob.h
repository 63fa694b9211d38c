// One knob: its values, numbered from 0, and how to step between them.
#pragma once

#include "space/expr/expr.h"
#include "space/space.h"

enum {
    KNOB_MAX_PARTS = 16
};

struct knob {
    struct variable variable; // First, so that `compute` can find its knob.
    const struct knob_ops *ops;
    struct arena arena;
    struct expr *when; // Null if it always matters.
    bool is_borrowed;  // From a cache, which owns all but `when`.

    // Values are either listed, or spelt by paths.
    uint32_t *sorted; // The listed choices, in order of value.
    uint32_t *ranks;  // Each listed choice's place in `sorted`.
    struct paths *paths;

    struct feature *features; // With their `knob` unset.
    uint32_t feature_count;
    enum feature_kind feature_kind;
    struct value labels; // A list: a reorder's loops, an annotate's words, a split's factors.
    int64_t extent;      // Of a split.
    bool has_tail;       // A split's inner parts need not divide its extent.
    uint32_t part_count; // Of a split, reorder or annotate.
};

// A kind of knob.
struct knob_ops {
    const char *name;        // The key that marks it in a spec.
    const char *const *keys; // All that its object may hold.

    // Sets the fields that it uses, and ends in knob_list() or knob_spell().
    bool (*read)(struct knob *knob, const struct json *source, const struct scope *scope,
                 struct error *err);

    // A choice near this one. KNOB_NO_CHOICE, or the same one, if the attempt failed.
    uint32_t (*move)(const struct knob *knob, struct rng *rng, uint32_t choice);
    void (*features)(const struct knob *knob, uint32_t choice, double *out);
};

#define KNOB_NO_CHOICE UINT32_MAX

extern const struct knob_ops knob_values, knob_split, knob_reorder, knob_annotate;

// Reads all but "when". Call knob_clear() whatever the result.
bool knob_read(struct knob *knob, const struct json *source, const struct scope *scope,
               struct error *err);
void knob_clear(struct knob *knob);

// Makes the items of `list`, which the knob's arena holds, its values. Repeats count once.
bool knob_list(struct knob *knob, struct value list, const struct json *source, struct error *err);

// Sets `labels` to a list of distinct words or numbers.
bool knob_read_labels(struct knob *knob, const struct json *source, const struct scope *scope,
                      struct error *err);

// Reads a list of lists that have `part_count` items each. A count of 0 is set from the first.
bool knob_read_candidates(struct knob *knob, const struct json *source, const struct scope *scope,
                          struct value *out, struct error *err);

// Copies out the `part_count` parts of a value.
void knob_parts(const struct knob *knob, uint32_t choice, struct value *parts);

// KNOB_NO_CHOICE if the knob lacks this value.
uint32_t knob_find(const struct knob *knob, struct value value);

// The choice most like `value`, or 0 if none is like it. Inner parts count most.
uint32_t knob_nearest(const struct knob *knob, struct value value);

// Another choice, usually a near one. The knob must have at least two.
uint32_t knob_move(const struct knob *knob, struct rng *rng, uint32_t choice);

// 0 for equal values, and about 1 for unrelated ones or a factor of e.
double value_distance(struct value a, struct value b);
