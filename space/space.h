// What may be tried: the knobs and constraints of a spec, on one shape.
//
// A configuration is an array of space_knob_count() choices, each an index into its knob's values.
// In a canonical one, every knob whose `when` fails has choice 0; only those are valid.
// A space does not change once made, and any number of threads may read it.
#pragma once

#include <stdint.h>

#include "base/json.h"
#include "base/rng.h"
#include "schema/records/shape.h"

struct space;

// Reads "knobs", "constraints" and "default" from `spec`, and keeps neither argument. It does not
// count or list, so it is quick at any size. An empty space is not an error here.
struct space *space_new(const struct json *spec, const struct shape *shape, struct error *err);
void space_free(struct space *space);

// Makes one spec's spaces quicker, by sharing knobs among them. It belongs to one thread at a time,
// and must outlive those spaces.
struct knob_cache;

NEVER_NULL struct knob_cache *knob_cache_new(void);
void knob_cache_free(struct knob_cache *cache);

// As space_new(). `cache` may be null.
struct space *space_new_from(struct knob_cache *cache, const struct json *spec,
                             const struct shape *shape, struct error *err);

// As space_new_from(), with constraints that must hold on each of `others` too. Those are laid over
// `shape`, and differ only in variables that no knob depends on.
struct space *space_new_shared(struct knob_cache *cache, const struct json *spec,
                               const struct shape *shape, const struct shape *others,
                               size_t other_count, struct error *err);

// True if the values of one of the spec's knobs are worked out from this shape variable.
bool space_values_depend_on(const struct json *spec, const char *variable);

// Makes the listed configurations the only valid ones, as in a recording. Copies them. Call it
// before any other use.
void space_restrict(struct space *space, const uint32_t *configs, size_t count);

// Leaves only the first `count` knobs their macros. Call it before any other use.
void space_limit_macros(struct space *space, size_t count);

size_t space_knob_count(const struct space *space);
const char *space_knob_name(const struct space *space, size_t knob);
uint32_t space_choice_count(const struct space *space, size_t knob);

// Where several loop nests have derived knobs, numbers them from 1 and returns how many there are.
// Their times add up. `nests` gets each knob's, or 0 for a knob that bears on the whole kernel.
size_t space_nests(const struct space *space, size_t *nests);

// In the spec's order, before those that a device's limits add.
size_t space_constraint_count(const struct space *space);
const char *space_constraint_text(const struct space *space, size_t constraint);

// False where the knob's `when` fails.
bool space_knob_active(const struct space *space, const uint32_t *config, size_t knob);
bool space_allows(const struct space *space, const uint32_t *config);

// As space_allows(), with an input error that names the broken constraint.
bool space_check(const struct space *space, const uint32_t *config, struct error *err);

// The spec's `default`, else the first valid configuration. Where there is none, an input error
// names the constraints that clash.
bool space_default(const struct space *space, uint32_t *config, struct error *err);

// What the default would be if no constraint stood in its way. This is quick on any space.
void space_stated_default(const struct space *space, uint32_t *config);

// A zeroed configuration, to be freed.
NEVER_NULL uint32_t *space_config_new(const struct space *space);
size_t space_config_size(const struct space *space);

// Canonical JSON, as stores and --json hold it: every knob, sorted by name, with no spaces.
NEVER_NULL char *space_config_json(const struct space *space, const uint32_t *config);

// "VEC=16 ROWS=4,32,6", in the spec's order: the words that `tune try` takes.
void space_config_words(const struct space *space, const uint32_t *config, struct strings *out);

// One value, as it stands after the "=" in those words.
NEVER_NULL char *space_choice_word(const struct space *space, size_t knob, uint32_t choice);

enum {
    SPACE_MANY_KNOBS = 20
};

// Those words as a line to show, quoted for a shell, or "(no knobs)". With more than so many knobs
// it has only those that differ from the default, or is "(the default)". Derived knobs, which are
// no macros, do not count, and are left out where their `when` fails.
NEVER_NULL char *space_config_line(const struct space *space, const uint32_t *config);

// Sets the knobs that `words` name, keeps the others, and makes the result canonical.
bool space_config_assign(const struct space *space, const struct strings *words, uint32_t *config,
                         struct error *err);

// True if the JSON names exactly these knobs, each with one of its values. It may yet be invalid.
bool space_config_parse(const struct space *space, const char *json, uint32_t *config);

// As space_config_parse(), and true only if it is valid too.
bool space_allows_json(const struct space *space, const char *json, uint32_t *config);

// The closest thing here to a configuration from another shape or version: splits are refitted to
// the new extents, missing values take their nearest, and missing knobs their first. It may be
// invalid. False if they share no knob.
bool space_config_fit(const struct space *space, const char *json, uint32_t *config);

// Appends "NAME=value" for each knob, and for each part of a compound one, without a prefix.
void space_config_macros(const struct space *space, const uint32_t *config, struct strings *out);

// An input error unless those macros' names are C identifiers, and all differ.
bool space_check_macros(const struct space *space, struct error *err);

// How a knob's values compare, for a cost model. Each kind of knob describes a value by a few
// numbers: one for a plain value, one a level for a split, one a loop for an order.
enum feature_kind {
    FEATURE_SIZE,     // A quantity, as it is: a tile size, an unroll factor, a level's extent.
    FEATURE_POSITION, // A place in a sequence, from 0: where a loop stands in an order.
    FEATURE_CATEGORY, // A label, which is only equal or different.
};

struct feature {
    size_t knob;
    enum feature_kind kind;
    double low; // The range over the knob's values.
    double high;
};

// All knobs' features, in the knobs' order.
const struct feature *space_features(const struct space *space, size_t *count);

// Writes the features of one of a knob's values, and returns how many it has.
size_t space_choice_features(const struct space *space, size_t knob, uint32_t choice, double *out);

// An expression over the shape and the knobs, such as an arg's size. It borrows the space.
struct formula;

// `source` is a number, or an expression in a string.
struct formula *formula_new(const struct space *space, const struct json *source,
                            struct error *err);
void formula_free(struct formula *formula);
bool formula_uses_knobs(const struct formula *formula);

// `config` may be null if it uses no knobs.
bool formula_integer(const struct formula *formula, const uint32_t *config, int64_t *out,
                     struct error *err);
bool formula_real(const struct formula *formula, const uint32_t *config, double *out,
                  struct error *err);

// What an expression comes to. 0 if it is null, or gives no whole number.
int64_t space_evaluate(const struct space *space, const char *expression, const uint32_t *config);
