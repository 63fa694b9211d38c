// The steps of library_build(), in their order, and what they share.
#pragma once

#include "results/ship/library/library.h"

// Opens the store, and chooses the variants among what the hand-over has not rejected.
bool library_plan(struct library *library, const struct library_options *options,
                  struct error *err);

// Covers one processor's shapes with few variants. `answers` has one for each of the
// library's shapes, without picks where it is untuned. A variant gets a shape only if it was
// measured there, and took at most `tolerance` longer than the winner.
bool library_add_variants(struct library *library, size_t processor, const struct answer *answers,
                          bool is_fallback, double tolerance, struct error *err);

// Audits each winner on the shapes where the store has no audit of it, and gives a guard to those
// that may serve untuned shapes. Once one has been rejected, the library must be planned again.
bool library_audit_winners(struct library *library, struct error *err);

// Gives it a folder to be built in, which library_clear() removes.
bool library_make_folder(struct library *library, struct error *err);

// Compiles each variant, and gives its global names a suffix. A fallback that does not compile, as
// when it needs more than the baseline has, is left out with a note.
bool library_compile(struct library *library, struct error *err);

// Audits each fallback, drops the shapes where it fails, and gives it a guard likewise. Then the
// library's assumptions and caveats are complete.
bool library_audit_fallbacks(struct library *library, struct error *err);

// Compiles the dispatcher, and writes the library.
bool library_link(const struct library *library, const char *path, struct error *err);

// Whether the spec lets a fallback, or a winner, serve untuned shapes once it passes its audit.
bool library_may_serve_untuned(const struct library *library, bool is_fallback);

// Adds a variant that serves no shape yet. `config` is JSON, and valid on that shape.
struct variant *variant_add(struct library *library, size_t processor, size_t shape,
                            const char *config, bool is_fallback, struct error *err);

// Gives the variant a guard if its audit passed on other run-time sizes, and else notes why not. A
// failure on one of them, where the spec declares its constraints complete, is an error.
bool variant_decide_guard(const struct library *library, struct variant *variant,
                          const struct audit_result *audit, struct error *err);
