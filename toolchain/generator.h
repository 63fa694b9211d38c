// Runs the program that writes a configuration's source.
#pragma once

#include "toolchain/attempt.h"

// A derived schedule's generator is tune-loops.
static inline bool spec_has_generator(const struct spec *spec)
{
    return spec->generate.count || spec->is_derived;
}

// True for the source that has a derived schedule's entry: what is generated takes its place.
bool generator_replaces(const struct spec *spec, const char *source);

// Appends the words of a script's "#!" line, if it has one, less a leading `env`.
void script_add_interpreter(const struct spec *spec, const char *name, struct strings *argv);

// Fails if the generator, or the interpreter that its first line names, is missing.
bool generator_check(const struct spec *spec, struct error *err);

// The source, to be freed, or null with the attempt failed.
char *generator_run(struct attempt *attempt, const struct problem *problem, const uint32_t *config);
