// A type that a knob chooses, as in "type": "{T}". A worker keeps such an arg in a type that holds
// all of the choices, and converts it for each candidate.
#pragma once

#include "base/json.h"
#include "space/spec/spec.h"

// Sets the arg's `type_knob`, its layout to that widest type, and its `coarsest`.
bool type_knob_read(const struct spec *spec, const struct json *type, struct spec_arg *arg,
                    struct error *err);

// The arg's type among `macros`, as spec_macros() gives them.
enum element_type type_knob_choice(const struct spec *spec, const struct spec_arg *arg,
                                   const struct strings *macros);

// Notes in `values`, one an arg, the types that a configuration chooses.
void type_knob_set_values(const struct problem *problem, const uint32_t *config,
                          struct arg_value *values);

// The least precise real that any of the spec's knobs may choose, or `type` if that is less so.
enum element_type type_knob_precision(const struct spec *spec, enum element_type type);
