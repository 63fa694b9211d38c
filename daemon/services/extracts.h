// Copies of the store, made for clients that read results over the wire.
#pragma once

#include "daemon/services/access.h"

struct extract {
    struct digest file; // On the served files.
    uint64_t used_at;
};

void serve_extract(struct server *server, const struct grant *grant, struct call *call);

// Keeps an extract while it is being fetched.
void extracts_touch(struct server *server, const struct digest *file);
void extracts_expire(struct server *server);
