// What every part of the server works with: the loop, the store, the compilers and the scheduler.
// It belongs to the loop's thread.
#pragma once

#include "base/log.h"
#include "base/sandbox/sandbox_call.h"
#include "daemon/scheduler/scheduler.h"
#include "daemon/services/compile_pool.h"
#include "daemon/services/served_files.h"
#include "daemon/services/storage.h"
#include "schema/wire/listener.h"

struct server_options {
    const char *state;      // Its folder.
    const char *listen;     // Null for loopback, on the port that it had last time.
    const char *dashboard;  // The same for HTTP, or "off". A private server has none.
    const char *private_db; // If set, it serves one `tune run` with this store, and keeps no jobs.
    struct strings launcher;
    size_t build_slots; // 0 for one a core.
    struct log log;
    struct sandbox_policy *policy; // A private server's confines nothing.
};

enum server_phase {
    SERVER_SERVING,
    SERVER_DRAINING, // Waits for the trials that are out.
    SERVER_CLOSING,  // Waits for its own threads and commits.
};

struct services {
    const struct server_options *options;
    const struct log *log;
    char *files_folder; // Uploads, by digest.
    char *work_folder;  // A folder for each running job.
    char *own_kind;     // This machine's kind of device.
    enum server_phase phase;
    bool paused;
    char *trouble;                               // Why work is paused, if the user should know.
    uint64_t trial_counts[OUTCOME_STATUS_COUNT]; // Committed since the start.

    uv_loop_t loop;
    struct listener *listener;
    struct storage *storage;
    struct compile_pool *compilers;
    struct served_files served_files;
    struct scheduler *scheduler;
    void (*carry_out)(void *actor, const struct action *action);
    void *actor;
};

// Gives the scheduler an event, and has its actions carried out. None of those may call this again.
void services_notify(struct services *services, const struct event *event);

// Calls `run` on another thread, and then `done` on the loop, with null if it succeeded.
void services_run(struct services *services, bool (*run)(void *context, struct error *err),
                  void (*done)(void *context, const struct error *err), void *context);

// Answers with `err`, or with an empty reply if it is null.
void call_answer(struct call *call, const struct error *err);
void call_deny(struct call *call);
