// What turns a planned library into files, in this order.
#pragma once

#include "cli/dispatch/library.h"

// An input error unless the path, and a DLL's import library, are vacant or export ENTRY_variant.
bool library_check_output(const char *path, const char *entry, const char *abi, struct error *err);

// Audits each winner on the shapes where the store has no audit of it, and gives a guard to those
// that may serve untuned shapes. If any is `rejected`, the library must be planned again.
bool library_audit_winners(struct library *library, struct handover *handover, bool *rejected,
                           struct error *err);

// Compiles each variant, and gives its global names a suffix. A fallback that does not compile, as
// when it needs more than the baseline has, is left out with a note.
bool library_compile(struct library *library, struct error *err);

// Audits each fallback, drops the shapes where it fails, and gives it a guard likewise. Then the
// library's assumptions and caveats are complete.
bool library_audit_fallbacks(struct library *library, struct handover *handover, struct error *err);

// Compiles the dispatcher, and writes an archive, a shared library or a DLL, by the path's
// extension.
bool library_link(const struct library *library, const char *path, const char *fingerprint,
                  struct error *err);

// Prints which variant serves what.
void library_report(const struct library *library);
