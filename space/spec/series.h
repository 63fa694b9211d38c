// A buffer's elements, as an expression over their index `i`.
#pragma once

#include "space/spec/spec.h"

struct series;

// False for a number, and where `i` is absent or is a shape variable or a knob.
bool series_uses_index(const struct space *space, const struct json *source);

// Borrows the space. `source` is a number or an expression, which cannot use knobs.
struct series *series_new(const struct space *space, const struct json *source,
                          const struct workload_arg *arg, struct error *err);
void series_free(struct series *series);

// Sets `out` to the raw elements. An integer's fraction is dropped, as in C.
bool series_write(const struct series *series, struct text *out, struct error *err);
