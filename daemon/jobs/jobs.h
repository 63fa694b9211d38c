// The server's jobs, from their submission to their last status.
#pragma once

#include "daemon/services/access.h"
#include "daemon/tasks/tasks.h"

struct jobs;

NEVER_NULL struct jobs *jobs_new(struct tasks *tasks, const struct roster *roster,
                                 struct uploads *uploads, const struct access *access);

// Takes up those that the store holds.
bool jobs_restore(struct jobs *jobs, struct store *store, struct error *err);

// Stops their work, and leaves them unfinished in the store.
void jobs_suspend(struct jobs *jobs);
void jobs_free(struct jobs *jobs);

void jobs_tick(struct jobs *jobs);
void jobs_save_changed(struct jobs *jobs);

// As roster_new()'s `on_join`.
void jobs_meet_worker(struct jobs *jobs, const char *kind, bool is_first);

void jobs_serve_submit(struct jobs *jobs, const char *owner, struct call *call);
void jobs_serve_watch(struct jobs *jobs, struct call *call);
void jobs_serve_cancel(struct jobs *jobs, const struct grant *grant, struct call *call);
void jobs_serve_list(const struct jobs *jobs, struct call *call);

// Jobs are numbered from 0, oldest first.
size_t jobs_count(const struct jobs *jobs);
bool jobs_is_cancelled(const struct jobs *jobs, size_t index);

// What is committed of it. A view adds what it waits for, which alone is to be freed.
const struct job_status *jobs_status(const struct jobs *jobs, size_t index);
struct job_status jobs_view(const struct jobs *jobs, size_t index);
