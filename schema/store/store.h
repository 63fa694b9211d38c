// The SQLite file that holds tasks and trials. Several processes may share it. A connection belongs
// to one thread at a time. Strings in records are borrowed: those passed to a visitor last until it
// returns, and it returns false to stop early.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/hash.h"
#include "schema/records/outcome.h"

struct store;

enum store_mode {
    STORE_READ,  // Never creates or changes a file. Works on a live, killed or read-only store.
    STORE_WRITE, // Creates and migrates. Uses a rollback journal, which is safe on NFS.
    STORE_SERVE, // The same with WAL, for a server's folder, which must be on a local disk.
};

// $TUNE_DB, else tune.db.
const char *store_default_path(void);

// A missing, damaged, foreign or newer store gets a message that says which, and is left untouched.
struct store *store_open(const char *path, enum store_mode mode, struct error *err);

// The last connection to close, if it is a writer, leaves the store in rollback-journal mode.
void store_close(struct store *store);

// Groups writes into one durable commit. A write outside a group is a commit of its own. A reader's
// group sees one state of the store. Groups nest, and the outermost commits. A commit that fails,
// as on a full disk, is rolled back, and the whole group may be tried again.
bool store_begin(struct store *store, struct error *err);
bool store_commit(struct store *store, struct error *err);
void store_rollback(struct store *store);

// Commits if `ok`, and rolls back if not.
bool store_end(struct store *store, bool ok, struct error *err);

// One kernel version, on one shape, on one kind of device, with one compiler.
struct task_record {
    int64_t id;
    const char *kernel;
    const char *version;     // Hexadecimal.
    const char *shape;       // From shape_json().
    const char *device;      // From device_kind().
    const char *compiler;    // From compiler_identify().
    const char *device_json; // From device_json().
    const char *backend;     // "cpu".
    const char *macro_prefix;
    const char *default_config;      // The one measured first.
    const char *reference_candidate; // The configuration whose outputs serve as reference, or null.
    double flops;                    // 0 if unknown.
    int64_t generation;              // --fresh starts a new one, and leaves the old as history.
    bool doubted;     // Its candidates outvoted the reference candidate, so it has no winner.
    double opened_at; // When a run last took it up, but always after its kernel's others.
    const char *spec; // The spec's document, for lookups by NAME. May be null.
    struct objective objective;
    const char *origin;  // The format that it was imported from, or null if we measured it.
    const char *details; // What its importer wants back. Opaque.
    bool superseded;     // Read only: a later generation has taken its place.
    bool finished;       // A run has taken it to its end.
    bool has_results;    // Read only: it has an ok trial.
};

typedef bool task_visitor(void *context, const struct task_record *task);

// The copy owns its strings, which task_record_clear() frees.
struct task_record task_record_copy(const struct task_record *task);
void task_record_clear(struct task_record *task);

// Copies. Starts as {0}.
struct task_records {
    struct task_record *items;
    size_t count;
};

void task_records_clear(struct task_records *tasks);

// Finds the newest generation with the same first five strings, or adds one (always, if `fresh`),
// and updates the descriptive fields. Sets id, generation, opened_at and doubted.
// `*reference_candidate` is to be freed.
bool store_task_open(struct store *store, struct task_record *task, bool fresh,
                     char **reference_candidate, struct error *err);
bool store_task_judge(struct store *store, int64_t task, const char *reference_candidate,
                      bool doubted, struct error *err);

// Records that a run has ended as planned. Until one has, the task takes the place of no larger
// one, of an earlier generation or compiler.
bool store_task_finish(struct store *store, int64_t task, struct error *err);

// Finds the task with the same first five strings and origin, or adds it, and sets its id. It never
// changes one that exists. Version and compiler may be null. Lookups ignore an imported version.
bool store_task_import(struct store *store, struct task_record *task, struct error *err);

// Claims a task against other processes, without waiting. The OS releases it if we die.
bool store_task_claim(struct store *store, int64_t task);
void store_task_release(struct store *store, int64_t task);

// Null or 0 matches anything.
struct task_filter {
    int64_t id;
    const char *kernel;
    const char *version;
    const char *shape;
    const char *device;
};

// Most recently opened first.
bool store_each_task(struct store *store, const struct task_filter *filter, task_visitor *visit,
                     void *context, struct error *err);

struct trial_record {
    int64_t task;
    const char *config; // From space_config_json().
    struct outcome outcome;
    bool confirmed;        // Timed again as a finalist or, if it failed, failed on two workers.
    const char *incumbent; // For a slow trial, the configuration that it lost to.
    double limit_s;        // For a trial that ran out of time, building or running, the limit.
    const char *launch;    // launch_digest() in hexadecimal, or null if it did not build.
    const char *worker;    // Null if it never reached one.
    double build_ms;
    double measured_at;
    struct objective objective; // Write only: its task's, which gives it its cost.
    double cost;                // Read only: from outcome_cost().
    double rank;                // Read only: an ok trial's cost, until store_task_settle().
    const char *record;         // For an imported trial, the original. Opaque.
    struct digest record_hash;  // For an imported trial, equal only if every field is.
    const char *audit;       // The spec_audit_terms() that it passed or, if wrong, failed. Or null.
    const char *assumptions; // What that audit found it to assume, a sentence a line. Or null.
    double memory_limit;     // For a failed trial, the bytes that it was allowed. 0 if unknown.
    bool suspect;            // Its worker was found faulty, so the next run measures it again.
};

typedef bool trial_visitor(void *context, const struct trial_record *trial);

// A configuration has one trial in a task: putting it again replaces it, in its old place. One that
// was and stays ok keeps its audit and assumptions, unless it brings an audit of its own.
bool store_trial_put(struct store *store, const struct trial_record *trial, struct error *err);

// Records that an ok trial has passed the audit. Any other trial is left as it is.
bool store_trial_audit(struct store *store, int64_t task, const char *config, const char *terms,
                       const char *assumptions, struct error *err);

// True if it is ok, and has passed an audit on these terms. Null terms are unknown, and never met.
bool trial_is_audited(const struct trial_record *trial, const char *terms);

// An imported configuration may have many trials. Adds this one unless its task has its hash.
bool store_trial_import(struct store *store, const struct trial_record *trial, bool *added,
                        struct error *err);

// Marks as suspect the worker's failures in this task, or else all of its trials of the task's
// kernel and device, and with them those that share their launches.
bool store_worker_distrust(struct store *store, int64_t task, const char *worker,
                           bool failures_only, struct error *err);

// Lucky first times must not outrank a final. Call this after putting the finalists: unconfirmed
// trials with costs from `from_cost` up to the winner's now rank just behind the winner.
bool store_task_settle(struct store *store, int64_t task, double from_cost, double winner_cost,
                       struct error *err);

// Ranks an ok trial as if it had this cost, until it is put again.
bool store_trial_rank(struct store *store, int64_t task, const char *config, double rank,
                      struct error *err);

enum trial_order {
    TRIALS_BY_ARRIVAL,
    TRIALS_BY_RANK, // Only the ok ones, best first.
};

// By arrival, task 0 means the whole store.
bool store_each_trial(struct store *store, int64_t task, enum trial_order order,
                      trial_visitor *visit, void *context, struct error *err);

// The ok trials, in the order that they are recommended: the recorded winner, which is the best
// that trial_is_audited(), and then the others by rank. The answer is the first that today's space
// allows.
bool store_each_winner_first(struct store *store, int64_t task, const char *terms,
                             trial_visitor *visit, void *context, struct error *err);

// Edits the copy of each task, and then those of its trials. It keeps what it puts in them.
struct extract_editor {
    void (*task)(void *context, struct task_record *task);
    void (*trial)(void *context, struct trial_record *trial);
    void *context;
};

// Writes a new, closed store with the tasks of the named kernels (all, if there is no name) and all
// of their trials. Ids are kept. Jobs and tokens are left out.
bool store_extract(struct store *store, char *const *kernels, size_t kernel_count, const char *path,
                   const struct extract_editor *editor, struct error *err);
