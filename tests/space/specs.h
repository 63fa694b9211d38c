// Specs for tests. Their JSON is written with ' for ".
#pragma once

#include "results/formats/spec_file.h"
#include "tests/support/suite.h"

#define ONE_OUTPUT "'args': [{'name': 'y', 'type': 'float', 'size': 4, 'role': 'out'}]"

// A spec with all that follows from it on its first shape.
struct loaded {
    struct spec *spec;
    struct spec_manifest manifest;
    struct problem *problem;
};

// Writes `members` as the object in k.json, and k.c if it is missing. Fails the test on an error.
struct loaded loaded_from(const char *members);
struct loaded loaded_file(const char *path);
void loaded_clear(struct loaded *loaded);

// As loaded_from(), but expects an input error. The message lasts until the test ends.
const char *mistake_in(const char *members);
