// The server's folder, and the room on its disk.
#pragma once

#include "daemon/services/services.h"

enum {
    LEAST_FREE_BYTES = 8 << 20, // With less, work pauses.
};

// `*lock` keeps other servers out for as long as it is open.
bool state_take(struct services *services, int *lock, struct error *err);

// Once the store is idle: removes what is of no more use, and saves a store that has lost its file.
void state_leave(struct services *services);

// Holds some room back, and gives it up once the store needs it for its last commits.
void state_tend_reserve(struct services *services);
