// A submitted job, from its files to its last status.
#pragma once

#include "daemon/services/access.h"
#include "space/spec/spec.h"
#include "toolchain/build_cache.h"

struct member;

struct job_spec {
    struct spec *spec;
    struct spec_manifest manifest;
    struct spec_shape *shapes;
    size_t shape_count;
    struct sibling_shape *siblings; // task_siblings.c: one for each shape.
    struct build_cache *cache;      // Null unless it has several shapes.
    struct strings kinds;           // Of device, on which the status has tasks.
    struct strings queued_kinds;    // Those whose tasks this server has taken up.
};

struct watcher {
    struct call *call;
    uint64_t since;
};

struct job_run {
    struct server *server;
    struct job_request request;
    struct job_status status; // Shows a trial, or an ending, only once that is committed.
    size_t holders;           // Work in progress that uses the specs and the folder.
    char *folder;
    struct job_spec *specs; // One for each of the request's.
    const struct strategy_ops *strategy;
    struct task_run **tasks; // One for each of the status's, or null while it is not taken up.
    size_t live_tasks;       // Those that are not null.
    struct map task_groups;  // task_queue.c: by kind of device.
    bool started;
    bool scheduled;         // The scheduler knows of it, as it does from its first task on.
    bool ending;            // Its tasks are ending or have ended.
    enum job_state verdict; // The state that it gets then.
    bool closed;            // That state is on its way to the store.
    bool changed;           // Since it was last saved.
    uint64_t saved_at;
    uint64_t gain_revision; // The status's, when a task last got a better best.
    struct watcher *watchers;
    size_t watcher_count;
};

// job_list.c: all of the server's jobs.
struct job_run *jobs_find(const struct server *server, int64_t id);
struct job_run *jobs_add(struct server *server);
bool jobs_restore(struct server *server, struct store *store, struct error *err);

// Restored jobs are staged one at a time, so that the first need not wait for them all.
void jobs_resume_after(struct server *server, int64_t id);
void jobs_tick(struct server *server);
void jobs_save_changed(struct server *server);

// Stops their work, and leaves them unfinished in the store.
void jobs_suspend(struct server *server);
void jobs_clear(struct server *server);

// job_submit.c: checks a job, and lays out its files.
void serve_submit(struct server *server, const struct grant *grant, struct call *call);

// `call` is the submission to answer, or null for a job from before a restart.
void job_stage(struct job_run *job, struct call *call);

// Whatever reads the job's files or runs its programs goes through this, which is sandbox_call() on
// its folder. Safe on any thread.
bool job_call_confined(const struct job_run *job, bool (*work)(void *context, struct error *err),
                       void *context, struct error *err);

// job_devices.c: gives each job a task for each shape and wanted kind of device.
void job_meet_workers(struct job_run *job);
void jobs_meet_worker(struct server *server, const struct member *newcomer);

// What kind of worker the job has yet to meet, to be freed, or null.
char *job_lacks(const struct job_run *job);

// job_run.c: the life of one.
void job_start(struct job_run *job);
void job_schedule(struct job_run *job);
void job_hold(struct job_run *job);
void job_release(struct job_run *job);
void job_note(struct job_run *job, const char *format, ...) PRINTF_LIKE(2);

// Holds back a shared budget while tasks are being prepared, or the first to start could take it
// all.
void job_gather(struct job_run *job);

// Ends the job early, as cancelled or, if there is an error, as failed.
void job_stop(struct job_run *job, const struct error *err);

// Ends the job if its tasks have all ended.
void job_review(struct job_run *job);

// job_save.c: writes the job to the store, and then answers `call`, if there is one, with its id.
void job_save(struct job_run *job, struct call *call);

// Saves it if it has changed. A job with very many tasks is costly to write, and waits in
// proportion.
void job_save_if_due(struct job_run *job);

// Once all of its tasks have ended. Clients see its verdict after the commit.
void job_save_ending(struct job_run *job);

// job_watch.c: what clients see. A view borrows all but `waiting_for`.
struct job_status job_view(const struct job_run *job);
void job_answer_watchers(struct job_run *job);
void serve_watch(struct server *server, const struct grant *grant, struct call *call);
void serve_cancel(struct server *server, const struct grant *grant, struct call *call);
void serve_jobs(struct server *server, const struct grant *grant, struct call *call);

static inline bool job_goes_before(const struct job_run *a, const struct job_run *b)
{
    return a->request.priority != b->request.priority ? a->request.priority > b->request.priority
                                                      : a->status.id < b->status.id;
}

static inline bool task_status_ended(const struct task_status *task)
{
    return task->stop_reason != NULL;
}
