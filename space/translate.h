// Turns a spec's expressions into GNU C, for one configuration and shapes that are not yet known.
// The C needs translate_prelude() before it and an `int fault`, which it sets where it has no
// value.
#pragma once

#include "space/space.h"

struct translation {
    const struct space *space; // Gives the knobs, and the shape variables that are not unknown.
    const uint32_t *config;
    const struct strings *unknowns;  // Shape variables.
    const struct strings *spellings; // For each, a C expression of type long long.
};

const char *translate_prelude(void);

// Each appends an expression. What C cannot say of an unknown, such as a comprehension, is an input
// error that points to it.
bool translate_formula(const struct translation *translation, const char *formula, struct text *out,
                       struct error *err);

// True where the constraints and the knobs' conditions admit the configuration.
bool translate_rules(const struct translation *translation, struct text *out, struct error *err);
