// The workers that have joined, and their calls. Each goes by its session, as in the scheduler.
#pragma once

#include "daemon/services/services.h"

struct roster;

struct worker_device {
    struct device device;
    char *kind;
};

// `on_join` is called once a worker can take orders. `is_first` says that no other has that kind.
NEVER_NULL struct roster *
roster_new(struct services *services,
           void (*on_join)(void *context, const char *kind, bool is_first), void *context);

// Answers the parked polls, and forgets every worker. It must come before roster_free().
void roster_close(struct roster *roster);
void roster_free(struct roster *roster);

void roster_serve_poll(struct roster *roster, const char *token_name, struct call *call);
void roster_serve_heartbeat(struct roster *roster, struct call *call);
void roster_hang_up(struct roster *roster, uint32_t connection);

// Turns away the workers that joined with this token.
void roster_expel(struct roster *roster, const char *token_name);

// Answers polls that have waited long enough, and forgets workers that are lost.
void roster_tidy(struct roster *roster);

// Answers the worker's parked poll. If it has none, the lease runs out, as for any lost order.
void roster_send_order(struct roster *roster, uint64_t session, const struct reply *reply);

// Null if it has left.
const char *roster_name(const struct roster *roster, uint64_t session);

// That of each worker in turn, from 0, and then null.
const struct worker_device *roster_device(const struct roster *roster, size_t index);

// What clients see of them. Free the array, which borrows its strings.
NEVER_NULL struct worker_status *roster_view(const struct roster *roster, size_t *count);
