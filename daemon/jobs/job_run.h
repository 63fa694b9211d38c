// What this folder's files share.
#pragma once

#include "daemon/jobs/jobs.h"

struct jobs {
    struct services *services;
    struct tasks *tasks;
    const struct roster *roster;
    struct uploads *uploads;
    const struct access *access;
    struct job_run **items; // Oldest first.
    size_t count;
    int64_t last_id;
};

struct job_spec {
    struct loaded_spec loaded;
    struct strings kinds;        // Of device, on which the status has tasks.
    struct strings queued_kinds; // Those whose tasks this server has taken up.
};

struct watcher {
    struct call *call;
    uint64_t since;
};

struct job_run {
    struct jobs *jobs;
    struct services *services;
    struct job_request request;
    struct job_status status; // Shows a trial, or an ending, only once that is committed.
    size_t holders;           // Work in progress that uses the specs and the folder.
    struct task_settings settings;
    struct job_spec *specs;  // One for each of the request's.
    struct task_run **tasks; // One for each of the status's, or null while it is not taken up.
    size_t live_tasks;       // Those that are not null.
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

// list.c: all of the server's jobs.
struct job_run *jobs_find(const struct jobs *jobs, int64_t id);
struct job_run *jobs_add(struct jobs *jobs);

// Restored jobs are staged one at a time, so that the first need not wait for them all.
void jobs_resume_after(struct jobs *jobs, int64_t id);

// submit.c: checks a job, and lays out its files. `call` is the submission to answer, or null for a
// job from before a restart.
void job_stage(struct job_run *job, struct call *call);

// observer.c: how a job follows its tasks. The context is the job.
extern const struct task_observer job_observer;

// devices.c: gives each job a task for each shape and wanted kind of device.
void job_meet_workers(struct job_run *job);

// What kind of worker the job has yet to meet, to be freed, or null.
char *job_lacks(const struct job_run *job);

// job_run.c: the life of one.
void job_start(struct job_run *job);
void job_schedule(struct job_run *job);
void job_release(struct job_run *job);

// Holds back a shared budget while tasks are being prepared, or the first to start could take it
// all.
void job_gather(struct job_run *job);

// Ends the job early, as cancelled or, if there is an error, as failed.
void job_stop(struct job_run *job, const struct error *err);

// Ends the job if its tasks have all ended.
void job_review(struct job_run *job);

// save.c: writes the job to the store, and then answers `call`, if there is one, with its id.
void job_save(struct job_run *job, struct call *call);

// Saves it if it has changed. A job with very many tasks is costly to write, and waits in
// proportion.
void job_save_if_due(struct job_run *job);

// Once all of its tasks have ended. Clients see its verdict after the commit.
void job_save_ending(struct job_run *job);

// watch.c: what clients see.
void job_answer_watchers(struct job_run *job);

static inline bool task_status_ended(const struct task_status *task)
{
    return task->stop_reason != NULL;
}
