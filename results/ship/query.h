// A lookup as a user asks for it, with the notes and advice that go with its answers.
#pragma once

#include "base/map.h"
#include "results/ship/kernel_ref.h"

struct query_options {
    const char *kernel;           // The path of a spec, or a NAME.
    struct spec_options source;   // For reading it. Its shapes are the query's.
    const struct spec *spec;      // If it has been read already, a copy of this serves.
    const struct strings *shapes; // As shape_parse() takes them. Empty for the spec's.
    const char *device;           // As in a lookup_subject.
    enum lookup_reach reach;
    const struct strings *limits; // As lookup_find_within() takes them.
    const char *store_path;       // Null if the store is a server's.
    char *store_hint; // The option that names it in a suggested command. The query frees it.

    // The store is opened once it is needed. A missing one is no answer.
    struct store *(*open_store)(const void *context, const char *kernel, struct error *err);
    void (*note)(const void *context, const char *note);
    const void *context;
};

struct query {
    struct query_options options;
    struct kernel_ref kernel;
    struct spec_shape *shapes; // At least one. For a NAME, query_open() completes them.
    size_t shape_count;
    size_t asked_count; // A library adds shapes from the store after these.
    struct store *store;
    struct lookup *lookup;
    struct map notes; // Those that have been given.
};

// Reads the kernel and the shapes, given a query with just its options set. Clear it either way.
bool query_prepare(struct query *query, struct error *err);
void query_clear(struct query *query);

// Adds a copy of a shape from the store, unless the shapes were chosen or share a winner, or the
// spec has no use for it.
void query_add_shape(struct query *query, const struct shape *shape);

// Where either has no answer, the error ends in the command that would give it one.
bool query_open(struct query *query, struct error *err);
bool query_find(struct query *query, size_t shape, size_t top, struct answer *out,
                struct error *err);

// As lookup_find_earlier().
bool query_find_earlier(struct query *query, size_t shape, size_t top, struct answer *out,
                        struct error *err);

// Its kernel, shapes and store as a command takes them, to be freed. `shape` is one of the query's,
// or null for those that were asked for.
NEVER_NULL char *query_words(const struct query *query, const struct shape *shape);

// The command that tunes them, to be freed. The second appends it to `err`.
NEVER_NULL char *query_tuning_command(const struct query *query, const struct shape *shape);
void query_suggest_run(const struct query *query, const struct shape *shape, struct error *err);

// Passes a note on, unless it has done so before. Frees `note`.
void query_note(struct query *query, char *note);
void query_notes(struct query *query, const char *lead, const struct strings *notes);

// How many of its shapes need an answer: one, if they share a winner.
size_t query_answer_count(const struct query *query);

// For what can hold only one configuration.
bool query_expect_one_shape(const struct query *query, struct error *err);

// The spec's default, as an answer with no device. Clear `out` whatever the result.
bool query_default(const struct query *query, size_t shape, struct answer *out, struct error *err);

// After a failure with `err` for want of a result or of a store, notes that and answers with the
// default. After any other failure it stays false.
bool query_fall_back(struct query *query, size_t shape, struct answer *out, struct error *err);

// Appends a sentence for each reason to trust the answer less: borrowed, imported, old compiler,
// not audited.
void answer_caveats(const struct answer *answer, struct strings *out);
void query_note_caveats(struct query *query, const struct answer *answer);

// The one for an answer that has a new compiler.
NEVER_NULL char *answer_compiler_caveat(const struct answer *answer);
