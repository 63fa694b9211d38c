// Runs jobs, on a farm's server or on a private farm that ends when the client does. It prints
// nothing and handles no signal. One thread at a time, apart from client_interrupt().
#pragma once

#include "client/spec_reader.h"
#include "schema/store/store.h"
#include "schema/wire/protocol.h"

struct client;
struct submission;

enum client_event_kind {
    CLIENT_NOTE,       // `text` is a line for the user.
    CLIENT_FOLLOWING,  // client_follow() begins.
    CLIENT_PROGRESS,   // `status` is the job's latest.
    CLIENT_CANCELLING, // After client_interrupt(), the server has begun to stop the job.
    CLIENT_FOLLOWED,   // client_follow() is about to return.
};

struct client_event {
    enum client_event_kind kind;
    const char *text;
    const struct job_status *status;
};

// The strings must last as long as the client.
struct client_options {
    const char *token;    // The file that names a server. Null for a private farm.
    const char *store;    // A private farm's. Null for one that is thrown away.
    const char *programs; // The folder of tune-server and tune-worker. Null for this program's.

    // Called on the caller's thread, with an event that lasts until it returns. May be null.
    void (*notify)(void *context, const struct client_event *event);
    void *context;
};

// Starts nothing, and fails only if the token cannot be read. Once client_free() returns, a private
// server has closed its store.
struct client *client_new(const struct client_options *options, struct error *err);
void client_free(struct client *client);

// Makes client_follow() cancel its job, and any other call to the server fail. If none is in
// progress, it applies to the next. Safe on any thread and in a signal handler.
void client_interrupt(struct client *client);

// Reads the specs, and finds every mistake that needs no compiler, on the options' shapes.
// Warnings become notes. The result may be submitted many times.
struct submission *client_prepare(struct client *client, char *const *paths, size_t count,
                                  const struct spec_options *options, struct error *err);

// The same for a copy of a spec that has been read.
struct submission *client_prepare_spec(struct client *client, const struct spec *spec,
                                       struct error *err);
void submission_free(struct submission *submission);

// Sends the job, and the files that the server lacks. `options` leaves out the nonce, files and
// specs. A private farm starts here, with workers for the devices that the job needs.
bool client_submit(struct client *client, const struct submission *submission,
                   const struct job_request *options, int64_t *job, struct error *err);

// Follows a job to its end, through breaks in the link. Clear `out` either way.
bool client_follow(struct client *client, int64_t job, struct job_status *out, struct error *err);

// True if every task of an ended job has an ok trial and none failed. Otherwise says why not.
bool job_succeeded(const struct job_status *status, struct error *err);

// "sgemm M=64,N=64", and its device if `job`, which may be null, has several. To be freed.
NEVER_NULL char *task_title(const struct task_status *task, const struct job_status *job);

// A cancelled job first audits its best trials. client_await_stop() waits for that, unless the job
// is held up, as by a full disk.
bool client_cancel(struct client *client, int64_t job, struct error *err);
bool client_await_stop(struct client *client, int64_t job, struct error *err);

// One configuration, to be built, verified, timed and audited on each shape. Nothing is stored.
struct try_options {
    struct strings knobs;        // "NAME=VALUE". The others keep their defaults.
    struct strings shapes;       // As shape_text() gives them.
    const char *device;          // A part of a kind's name. May be null.
    const struct strings *flags; // In place of the spec's. May be null, as may the next.
    const char *compiler;
    bool skip_audit;
    bool discounts_load;
};

// Submits and follows it, for a submission of one spec. Clear `out` either way.
bool client_try(struct client *client, const struct submission *submission,
                const struct try_options *options, struct job_status *out, struct error *err);

// For reading. Of a server's store it copies only the named kernels, or all if there is no name.
// For a lookup, a missing file is no answer, and the error names a store that may have been meant.
struct store *client_open_store(struct client *client, char *const *kernels, size_t kernel_count,
                                bool for_lookup, struct error *err);

// Any other request, such as for the jobs or workers. Tries again briefly while the link is broken.
// Clear `reply` either way.
bool client_call(struct client *client, const struct request *request, struct reply *reply,
                 struct error *err);

// Has the server accept a new token, and writes it to `path`.
bool client_add_token(struct client *client, const char *name, const char *role, const char *path,
                      struct error *err);

// True if this machine has a device of just this kind.
bool client_has_gpu(const struct client *client, const char *backend, const char *kind);

// Copies the folder of a server on this machine, which may be running, to a new one, whole or not
// at all. Counts the unfinished jobs in it.
bool server_back_up(const char *state, const char *folder, size_t *job_count, struct error *err);
