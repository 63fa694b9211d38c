// The server's HTTP side: the dashboard, Prometheus metrics and a health check. It changes nothing,
// and answers on threads of its own.
#pragma once

#include "daemon/jobs/jobs.h"

struct web;

// What it shows.
struct farm {
    struct services *services;
    const struct roster *roster;
    const struct jobs *jobs;
};

// On the loop's thread, once the store exists. Writes dashboard.token and dashboard.url.
struct web *web_start(struct farm farm, struct error *err);

// Prints where it is, but not its secret.
void web_announce(const struct web *web);

// Accepts null. Call it before the store is closed, and then run the loop once more.
void web_stop(struct web *web);
