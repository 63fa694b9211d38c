// Our parsers, as fuzz targets. Each aborts if a property breaks, and may write in the current
// folder. inputs/NAME holds a target's seeds, and what fuzzing has found.
#pragma once

#include <stdio.h>
#include <stdlib.h>

void fuzz_expression(const char *data, size_t size);
void fuzz_results(const char *data, size_t size);
void fuzz_spec(const char *data, size_t size);
void fuzz_wire(const char *data, size_t size);

#define must(holds) ((holds) ? (void)0 : (fputs("broken: " #holds "\n", stderr), abort()))

struct space;

// Samples, moves and round trips in a space that was accepted.
void fuzz_walk(const struct space *space);
