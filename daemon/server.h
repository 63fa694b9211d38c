// The server: a libuv loop that turns requests and finished work into the scheduler's events, and
// the scheduler's actions into work. Everything here belongs to the loop's thread.
#pragma once

#include <sys/queue.h>

#include "base/log.h"
#include "base/sandbox/sandbox_call.h"
#include "daemon/services/compile_pool.h"
#include "daemon/tasks/history_index.h"
#include "daemon/scheduler/scheduler.h"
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

// Serves until SIGTERM or SIGINT.
bool server_run(const struct server_options *options, struct error *err);

enum server_phase {
    SERVER_SERVING,
    SERVER_DRAINING, // Waits for the trials that are out.
    SERVER_CLOSING,  // Waits for its own threads and commits.
};

TAILQ_HEAD(task_list, task_run);

struct server {
    const struct server_options *options;
    const struct log *log;
    char *files_folder; // Uploads, by digest.
    char *work_folder;  // A folder for each running job.
    char *own_kind;     // This machine's kind of device.

    uv_loop_t loop;
    uv_async_t mail;
    uv_timer_t tick;
    uv_signal_t signals[3];
    enum server_phase phase;
    uint64_t drain_until;
    uint64_t chores_at;
    uint64_t sweep_at;
    uint64_t warn_at; // When it may next warn that it lacks descriptors.
    bool turned_away; // A worker was, for that reason, since the last warning.
    bool paused;
    char *trouble; // Why work is paused, if the user should know.
    char *failure; // Why it is stopping by itself.

    struct listener *listener;
    struct scheduler *scheduler;
    struct storage *storage;
    struct compile_pool *compilers;
    struct served_files served_files;
    struct web *web;                             // Null without a dashboard.
    uint64_t trial_counts[OUTCOME_STATUS_COUNT]; // Committed since it started.

    struct grant *grants; // access.c
    size_t grant_count;
    struct member **members; // roster.c
    size_t member_count;
    struct map members_by_session;
    struct job_run **jobs; // Oldest first.
    size_t job_count;
    int64_t last_job;
    struct map tasks; // By their id in the scheduler.
    uint64_t last_task;
    struct map task_queues;         // task_queue.c: by kind of device.
    struct map task_claims;         // task_claim.c: by their id in the store.
    struct task_list claim_retries; // Tasks that another process holds.
    struct history_index history;   // For the store's thread alone.
    struct extract *extracts;       // extracts.c
    size_t extract_count;
    struct expected_file *expected_files; // upload_cache.c
    size_t expected_file_count;
};

// Gives the scheduler an event, and carries out its actions. None of those may call this again.
void server_notify(struct server *server, const struct event *event);

// Answers with `err`, or with an empty reply if it is null.
void call_answer(struct call *call, const struct error *err);
