// A compiler that a knob chooses, as in "compiler": "{CC}".
#pragma once

#include "space/spec/spec.h"

// Sets the spec's `compiler_knob`, given its `compiler`.
bool compilers_read(struct spec *spec, const struct json *root, struct error *err);

// These two need a spec that has a `compiler_knob`. The first gives its index in the spec's space.
size_t compilers_knob(const struct spec *spec, const struct space *space);
NEVER_NULL char *compilers_program(const struct spec *spec, const struct space *space,
                                   uint32_t choice);

// The spec as it is for one value of that knob. It borrows all from `spec`, and `program`.
struct spec compilers_fix(const struct spec *spec, char *program);

// Such a spec's tasks have a list for their compiler: "gcc: VERSION; clang: VERSION".
void compilers_list_add(struct text *list, const char *program, const char *version);

// The program's version, to be freed. All of `list` if the program is not in it.
NEVER_NULL char *compilers_list_find(const char *list, const char *program);

// The same for the compiler of a configuration. `spec` may be null, or have no such knob.
NEVER_NULL char *compilers_version_of(const char *list, const struct spec *spec,
                                      const struct space *space, const uint32_t *config);
