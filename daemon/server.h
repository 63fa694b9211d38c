// The server: a libuv loop that turns requests and finished work into the scheduler's events, and
// the scheduler's actions into work. It puts the parts together, and none of them knows it.
#pragma once

#include "daemon/jobs/jobs.h"
#include "daemon/services/extracts.h"

// Serves until SIGTERM or SIGINT.
bool server_run(const struct server_options *options, struct error *err);

struct server {
    struct services services;
    struct access access;
    struct uploads uploads;
    struct extracts extracts;
    struct roster *roster;
    struct tasks *tasks;
    struct jobs *jobs;
    struct web *web; // Null without a dashboard.

    uv_async_t requests;
    uv_timer_t tick;
    uv_signal_t signals[3];
    uint64_t drain_until;
    uint64_t tidy_at;
    uint64_t sweep_at;
    uint64_t warn_at; // When it may next warn that it lacks descriptors.
    bool turned_away; // A worker was, for that reason, since the last warning.
    char *failure;    // Why it is stopping by itself.
};

// requests.c: serves all that the listener has.
void requests_serve(struct server *server);

// trouble.c. Nothing is measured that could not be kept. The server drains if there is no hope.
void pause_or_resume(struct server *server);
void warn_of_descriptors(struct server *server, uint64_t now);
