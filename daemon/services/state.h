// The server's folder, and the room on its disk.
#pragma once

#include "daemon/server.h"

enum {
    LEAST_FREE_BYTES = 8 << 20, // With less, work pauses.
};

// `*lock` keeps other servers out for as long as it is open.
bool state_take(struct server *server, int *lock, struct error *err);

// Once the store is idle: removes what is of no more use, and saves a store that has lost its file.
void state_leave(struct server *server);

// Holds some room back, and gives it up once the store needs it for its last commits.
void state_tend_reserve(struct server *server);
