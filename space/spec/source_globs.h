// Patterns among a spec's sources: "lib/*.c", "src/**/*.cc", and "!lib/legacy.c" to leave out.
#pragma once

#include "space/spec/spec.h"

// Puts the files that match in place of the patterns, in the spec and in its document. So a stored
// or uploaded spec means the same files. The reference, the set-up and the check never match. A
// pattern that matches nothing stays, since a spec is also read where its files are not.
void source_globs_expand(struct spec *spec);

bool source_is_glob(const char *source);

// Appends `text` so that glob() takes it literally.
void glob_add_escaped(struct text *pattern, const char *text, size_t length);
