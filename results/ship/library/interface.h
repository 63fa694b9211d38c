// What a kernel's arguments tell a dispatcher about the shape of a call.
#pragma once

#include "space/spec/spec.h"

struct interface {
    size_t *keys; // The integer scalar args whose values follow from the shape alone.
    size_t key_count;
    struct strings passed; // The shape variables that a key passes as they are.

    // Those of them that no variant's code depends on, and for each, its key in C.
    struct strings open;
    struct strings open_spellings;
};

// `open` has the variables that no code depends on. Null stands for all.
void interface_read(struct interface *out, const struct spec *spec, const struct strings *open);
void interface_clear(struct interface *interface);

// A variable that the shapes differ in, though no key tells it. Null if there is none.
const char *interface_hidden_difference(const struct interface *interface, const struct shape *a,
                                        const struct shape *b);

// Appends, in C, the value of an integer scalar in a call whose parameters are named argN.
void interface_add_integer(const struct spec *spec, size_t index, struct text *out);

// True for an integer scalar whose value follows from neither the shape nor a knob.
bool arg_is_literal(const struct spec_arg *arg);

// True for a scalar or a scratch buffer that the configuration decides, so that a caller cannot.
bool arg_follows_knobs(const struct spec_arg *arg);
