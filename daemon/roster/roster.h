// The workers that have joined, and their calls.
#pragma once

#include "daemon/services/access.h"

struct member {
    uint64_t session; // Its id in the scheduler.
    char *name;
    char *token_name;
    struct device device;
    char *kind;
    double memory_limit;
    uint32_t connection;
    struct call *poll;       // Parked until there is an order. May be null.
    struct receipt *receipt; // Set while the poll waits for its report to be committed.
    uint64_t polled_at;
    bool introduced; // The jobs know of its device.
};

// Null if it has left.
struct member *roster_find(const struct server *server, uint64_t session);

// Answers the member's parked poll.
void roster_send(struct member *member, const struct reply *reply);
void roster_hang_up(struct server *server, uint32_t connection);

// Turns away the workers that joined with this token.
void roster_expel(struct server *server, const char *token_name);

// Answers polls that have waited long enough, and forgets workers that are lost.
void roster_tidy(struct server *server);
void roster_clear(struct server *server);

// What clients see of them. Free the array, which borrows its strings.
NEVER_NULL struct worker_status *roster_view(const struct server *server, size_t *count);

void serve_poll(struct server *server, const struct grant *grant, struct call *call);
void serve_heartbeat(struct server *server, const struct grant *grant, struct call *call);
void serve_workers(struct server *server, const struct grant *grant, struct call *call);
