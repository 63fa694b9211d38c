// What a space is made of, for the files of space/ that implement it.
#pragma once

#include "base/map.h"
#include "space/expr/node.h"
#include "space/knobs/knob.h"

enum {
    SPACE_MAX_KNOBS = 1000,
    SPACE_MAX_CONSTRAINTS = 10000,
    SPACE_MAX_HELD_MIB = 256,
};

// What a valid configuration satisfies: a constraint, or "this knob matters, or has its first
// value".
struct rule {
    const struct node *test;
    struct expr *expr;         // A constraint's is owned; a condition's is its knob's.
    const struct knob *unless; // The conditional knob, or null for a constraint.
};

struct space {
    struct arena arena;
    size_t held_bytes;  // By its knobs and constraints.
    struct scope scope; // The shape's variables, and then the knobs.
    struct knob *knobs;
    size_t knob_count;
    size_t macro_count; // The first so many knobs are macros.
    uint32_t *by_name;
    uint32_t *conditional; // The knobs with a `when`, each after those that it depends on.
    size_t conditional_count;
    struct rule *rules; // The constraints come first, in the spec's order.
    size_t rule_count;
    size_t constraint_count;
    struct feature *features;
    size_t feature_count;
    uint32_t *stated; // The spec's `default`, with KNOB_NO_CHOICE for the knobs that it leaves out.

    bool restricted;
    struct map listed_set;
    uint32_t *listed; // Distinct.
    size_t listed_count;
};

// Null if there is none.
const struct knob *space_find_knob(const struct space *space, const char *name);

// As space_find_knob(), with an input error that gives the near match.
const struct knob *space_require_knob(const struct space *space, const char *name,
                                      struct error *err);

// Gives each knob whose `when` fails its first value.
void space_make_canonical(const struct space *space, uint32_t *config);

// Reads each knob's "when", orders the conditional knobs and adds their rules.
bool space_read_conditions(struct space *space, const struct json *knobs, struct error *err);

// Compiles the string `source` in the space's scope. Refuses a constant that is a mistake.
struct expr *space_read_test(const struct space *space, const struct json *source,
                             struct error *err);

// Dividing by zero just fails a test. Any other fault is a mistake in the spec.
static inline bool value_is_mistake(struct value value)
{
    return value.kind == VALUE_FAULT && value.fault != FAULT_ZERO_DIVISION;
}

// Says why a rule gave `result`, which is not true, as an input error. False.
bool rule_blame(const struct space *space, const struct rule *rule, struct value result,
                struct error *err);

// Adds "constraints[2]" or "knobs.X.when".
void rule_name(const struct space *space, const struct rule *rule, struct text *out);

// A variable with one value, which lasts as long as the space.
const struct variable *space_constant(struct space *space, const char *name, int64_t number);

// Adds what `source` was read into to the space's memory, and fails past the limit.
bool space_count_held(struct space *space, const struct arena *arena, const struct json *source,
                      struct error *err);

// Once the knobs are read. The arguments are those of space_new_shared().
bool space_read_constraints(struct space *space, const struct json *constraints,
                            const struct shape *shape, const struct shape *others,
                            size_t other_count, struct error *err);
