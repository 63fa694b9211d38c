// A GPU kernel's sources as one text, with the project's headers inside it, since the compiler may
// be on another machine.
#pragma once

#include "space/spec/spec.h"

// Appends one of the spec's sources, or with `generated` that text in place of a file.
bool source_flatten(const struct spec *spec, const char *path, const char *generated,
                    struct text *out, struct error *err);

// The same, with these macros ("NAME=value") undefined within the headers that are not the
// project's.
bool source_flatten_hiding(const struct spec *spec, const struct strings *macros, const char *path,
                           const char *generated, struct text *out, struct error *err);

// That, for all of the spec's sources in order.
bool source_flatten_all(const struct spec *spec, const struct strings *macros, struct text *out,
                        struct error *err);

// Appends "#define NAME value", from "NAME=value".
void source_add_define(const char *macro, struct text *out);
