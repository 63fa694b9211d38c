// What turns a planned library into files, in this order.
#pragma once

#include "cli/dispatch/library.h"

// Compiles each variant, and gives its global names a suffix. A fallback that does not compile, as
// when it needs more than the baseline has, is left out with a note.
bool library_compile(struct library *library, struct error *err);

// Runs each fallback on its shapes, and drops those where it fails. Gives a guard to each variant
// that may serve untuned shapes, and passes its checks on some. A wrong answer where the spec
// declares its constraints complete is an error.
bool library_check(struct library *library, struct error *err);

// Compiles the dispatcher, and writes an archive, a shared library or a DLL, by the path's
// extension.
bool library_link(const struct library *library, const char *path, const char *fingerprint,
                  struct error *err);

// Prints which variant serves what.
void library_report(const struct library *library);
