// Reads the keys of an arg that say what it is made of.
#pragma once

#include "base/json.h"
#include "space/spec/spec.h"

// Sets its layout, and `type_knob`. `arg` is the spec's last so far.
bool arg_read_type(const struct spec *spec, const struct json *object, struct spec_arg *arg,
                   struct error *err);

// Once its role is known: chooses the elements that a worker keeps it in, and reads "into".
bool arg_settle_type(const struct spec *spec, const struct json *object, struct spec_arg *arg,
                     struct error *err);
