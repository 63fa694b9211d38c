// Copies of the store, made for clients that read results over the wire.
#pragma once

#include "daemon/services/services.h"

// Starts with only `services` set. Free `items` at the end.
struct extracts {
    struct services *services;
    struct extract *items;
    size_t count;
};

void extracts_serve(struct extracts *extracts, struct call *call);

// Keeps an extract while it is being fetched.
void extracts_touch(struct extracts *extracts, const struct digest *file);
void extracts_expire(struct extracts *extracts);
