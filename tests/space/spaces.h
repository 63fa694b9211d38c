// Spaces written in C strings: ' stands for JSON's ", and ` for an expression's '.
#pragma once

#include "space/walk.h"
#include "tests/support/suite.h"

// Null on an error. `shape` is as --shape takes it, or null.
struct space *try_space(const char *spec, const char *shape, struct error *err);

// Fails the test on an error.
struct space *make_space(const char *spec, const char *shape);

// "A=1 B=2,3". These texts last until the test ends.
const char *config_text(const struct space *space, const uint32_t *config);
const char *space_error(const char *spec);

// Steps through every configuration, valid or not, from all zeros. False after the last.
bool next_raw_config(const struct space *space, uint32_t *config);

// A small spec with knobs of every kind, conditions, and constraints that may divide by zero.
const char *random_spec(struct rng *rng);

// An expression over `operands`, which ends in null.
void add_random_expression(struct text *out, struct rng *rng, const char *const *operands,
                           int depth);
