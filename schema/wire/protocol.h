// What clients and workers ask of the server, and what it answers. Every request can be repeated
// safely, and none depends on an earlier one over the same connection.
//
// A request or reply owns all that it points to. Only the members that its kind names are used.
#pragma once

#include "schema/records/device.h"
#include "schema/records/order.h"

enum {
    PROTOCOL_VERSION = 2,
    PROTOCOL_MAX_MESSAGE = 8 << 20,
    PROTOCOL_MAX_REQUEST_HEAD = 2 << 20, // All but the payload: some 10,000 files of a job.
    PROTOCOL_CHUNK = 1 << 20,            // Of a file.
    PROTOCOL_HEARTBEAT_MS = 1000,        // How often a busy worker speaks.
    PROTOCOL_LEASE_MS = 10000,           // How long it may stay silent.
    PROTOCOL_POLL_MS = 5000,             // The longest that the server parks a poll or a watch.
};

struct job_file {
    char *path; // Relative, without "..".
    struct digest digest;
    bool executable;
};

struct job_request {
    uint64_t nonce; // Random, so that a repeated submission is recognised.
    struct job_file *files;
    size_t file_count;
    struct strings specs;   // Paths among `files`.
    struct strings shapes;  // As --shape gives them.
    struct strings devices; // As --device gives them.
    char *strategy;         // May be null.
    uint64_t seed;
    uint64_t trials;       // For each task. 0 for no limit.
    uint64_t total_trials; // For all tasks together. 0 for no limit.
    double time_s;         // 0 for no limit.
    int64_t priority;
    bool fresh;
    bool no_cutoff;
    bool no_history;
    bool is_try; // Measure the one configuration in `try_words`, and store nothing.
    struct strings try_words;
    bool skip_audit;     // Of a try.
    bool discounts_load; // Of a try: see `struct order`.
};

enum job_state {
    JOB_WAITING,
    JOB_RUNNING,
    JOB_DONE,
    JOB_FAILED,
    JOB_CANCELLED,
    JOB_STATE_COUNT,
};

// Counts only what has been committed.
struct task_status {
    int64_t id;    // In the store.
    uint64_t spec; // Index into the request's specs.
    char *kernel;
    char *shape;            // From shape_json().
    uint64_t shared_shapes; // How many shapes share its winner, that one first. Else 0.
    char *device;
    uint64_t counts[OUTCOME_STATUS_COUNT];
    uint64_t resumed;  // How many of those the store already held.
    double space_size; // May be an estimate.
    double best_cost;  // 0 until a trial is ok.
    struct objective objective;
    char *best_config; // As words.
    char *stop_reason; // Null until it ends.
    char *error;       // Null unless it failed.
    char *audit_terms; // From spec_audit_terms(). Null or empty if it has no audits.

    // Of a try.
    bool audited; // The audit has been held, whatever its verdict.
    struct audit_findings audit;
};

// Of a try whose outcome is ok: false if it ended before its audit.
static inline bool task_status_is_checked(const struct task_status *task)
{
    return task->audited || !task->audit_terms || !*task->audit_terms;
}

struct job_status {
    int64_t id;
    uint64_t revision; // Grows with each change.
    enum job_state state;
    char *owner; // The token's name.
    int64_t priority;
    uint64_t trials; // The request's limits.
    uint64_t total_trials;
    double time_s;
    double elapsed_s;
    char *waiting_for; // Null unless something holds it up.
    char *error;
    uint64_t error_kind;
    struct strings notes; // For the user. The list only grows.
    struct task_status *tasks;
    size_t task_count;

    // Of a try.
    char *build_commands;
    char *build_output;
    struct outcome outcome;
};

struct worker_status {
    char *name;
    char *device;
    char *state; // "idle", "measuring", "waiting for its device", "unsteady" or "set aside".
    uint64_t trials;
    double pace; // Its calibration run's time over the usual. 0 if unknown.
    double silent_s;
};

struct token_status {
    char *name;
    char *role;
    double created_at;
};

enum request_kind {
    // Open to every token.
    REQUEST_POLL, // worker, and lease with report if one is finished -> lease with order, or not
    REQUEST_HEARTBEAT, // worker.session, lease, waiting -> lease, or 0 if it is no longer wanted
    REQUEST_FETCH,     // file, offset -> file_size, and a chunk as payload

    // Not for a worker's token.
    REQUEST_UPLOAD,  // file, offset, file_size, and a chunk as payload
    REQUEST_SUBMIT,  // job -> job_id, or the files that are missing
    REQUEST_WATCH,   // job_id, revision -> jobs[0], once it is newer
    REQUEST_CANCEL,  // job_id
    REQUEST_JOBS,    // -> jobs, without notes
    REQUEST_WORKERS, // -> workers
    REQUEST_EXTRACT, // names (of kernels; none for all) -> file: a store, to be fetched

    // For an admin's token.
    REQUEST_TOKEN_ADD,    // names[0], role, file (the digest of the new secret)
    REQUEST_TOKEN_REVOKE, // names[0]
    REQUEST_TOKEN_LIST,   // -> tokens
    REQUEST_KIND_COUNT,
};

struct worker_identity {
    uint64_t session; // Random, and new each time that the worker starts.
    char *name;
    struct device device;
    double memory_limit; // For a candidate, in bytes.
    bool leaving;        // It wants no more work, and gives up an unreported lease without blame.
};

struct request {
    enum request_kind kind;
    char *secret;
    struct worker_identity worker;
    uint64_t lease;
    struct report report;
    bool waiting;
    struct digest file;
    uint64_t offset;
    uint64_t file_size;
    struct job_request job;
    int64_t job_id;
    uint64_t revision;
    struct strings names;
    char *role;
    struct text payload;
};

struct reply {
    char *error; // If set, the request was refused and the rest is empty.
    uint64_t error_kind;
    bool denied; // The token or the protocol version is wrong, so trying again is of no use.
    uint64_t lease;
    struct order order; // If `payload` is not empty, it is the first launch's artifact.
    bool confirm_start; // The worker is to send a heartbeat before it starts on the order.
    struct digest file;
    uint64_t file_size;
    int64_t job_id;
    struct digest *missing;
    size_t missing_count;
    struct job_status *jobs;
    size_t job_count;
    struct worker_status *workers;
    size_t worker_count;
    struct token_status *tokens;
    size_t token_count;
    struct text payload;
};

// Encoding only reads, so the struct may borrow. Decoding checks everything, since the peer may be
// anyone, and names both versions if they differ. Clear the result whether or not it succeeds.
void request_encode(const struct request *request, struct text *out);
bool request_decode(const void *bytes, size_t size, struct request *out, struct error *err);
void request_clear(struct request *request);
void reply_encode(const struct reply *reply, struct text *out);
bool reply_decode(const void *bytes, size_t size, struct reply *out, struct error *err);
void reply_clear(struct reply *reply);

// The version that a message says it is in, or 0 if it is not one of ours.
long protocol_version_of(const void *bytes, size_t size);

// The same as JSON text, for the store.
NEVER_NULL char *job_request_json(const struct job_request *job);
bool job_request_parse(const char *json, struct job_request *out, struct error *err);
void job_request_clear(struct job_request *job);
NEVER_NULL char *job_status_json(const struct job_status *status);
bool job_status_parse(const char *json, struct job_status *out, struct error *err);
void job_status_clear(struct job_status *status);

const char *job_state_name(enum job_state state);
