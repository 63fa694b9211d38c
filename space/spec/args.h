// Reads a spec's "args", as far as that needs no shape.
#pragma once

#include "space/spec/spec.h"

bool args_read(struct spec *spec, const struct json *root, struct error *err);
void args_free(struct spec_arg *args, size_t count);

// Null if there is none.
// True if a knob or a shape variable of this name is passed at run time, and so is no macro.
bool args_pass(const struct spec *spec, const char *name);

const struct spec_arg *args_find(const struct spec *spec, const char *name);

static inline bool arg_is_output(const struct spec_arg *arg)
{
    return arg->role == ARG_OUT || arg->role == ARG_INOUT;
}
